"""Evaluates a glTF file at its key frames, as the specification says to."""

import base64
import json
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


def rotated(quaternion: Numbers, points: Numbers) -> Numbers:
    twice = 2 * np.cross(quaternion[:3], points)
    return np.asarray(points + quaternion[3] * twice + np.cross(quaternion[:3], twice))


class Gltf:
    def __init__(self, path: Path) -> None:
        contents = path.read_bytes()
        if path.suffix == ".glb":
            *header, length, kind = struct.unpack_from("<4sIII4s", contents)
            assert (header, kind, length % 4) == ([b"glTF", 2, len(contents)], b"JSON", 0)
            self.json = json.loads(contents[20 : 20 + length])
            self.buffer = contents[28 + length :]
        else:
            self.json = json.loads(contents)
            self.buffer = base64.b64decode(self.json["buffers"][0]["uri"].split(",")[1])
        assert len(self.buffer) == self.json["buffers"][0]["byteLength"]
        self.names = [node["name"] for node in self.json["nodes"]]
        self.animation = self.json["animations"][0]
        self.times = self.array(self.animation["samplers"][0]["input"]).ravel()

    def array(self, index: int) -> Numbers:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        assert accessor["componentType"] == 5126
        raw = self.buffer[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]
        values = np.frombuffer(raw, "<f4").reshape(accessor["count"], -1).astype(np.float64)
        assert accessor["min"] == values.min(axis=0).tolist()
        assert accessor["max"] == values.max(axis=0).tolist()
        return values

    def vertices(self, name: str, frame: int) -> Numbers:
        """In the file's own axes."""
        index = self.names.index(name)
        node = dict(self.json["nodes"][index])
        for channel in self.animation["channels"]:
            if channel["target"]["node"] == index:
                output = self.array(self.animation["samplers"][channel["sampler"]]["output"])
                node[channel["target"]["path"]] = output.reshape(len(self.times), -1)[frame]
        (primitive,) = self.json["meshes"][node["mesh"]]["primitives"]
        points = self.array(primitive["attributes"]["POSITION"])
        targets = primitive.get("targets", [])
        for weight, target in zip(node.get("weights", []), targets, strict=True):
            points += weight * self.array(target["POSITION"])
        points = rotated(np.array(node["rotation"]), points * node["scale"]) + node["translation"]
        root = self.json["nodes"][self.json["scenes"][0]["nodes"][0]]
        assert index in root["children"]
        return rotated(np.array(root["rotation"]), points)
