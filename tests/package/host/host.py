"""Usage: python host.py examples/demo.toml"""

import sys

import numpy

import undula

batch = undula.Batch(undula.load_scene(sys.argv[1]), worlds=4, backend="cpu")
batch.step(50)

# Free fall from 0.3 m for 0.1 s, to within the rounding of floats.
height = float(numpy.from_dlpack(batch.position)[0, 0, 2])
print(f"Python host: the ball is at {height:.5f} m")
sys.exit(abs(height - (0.3 - 9.81 * 0.1 * 0.1 / 2)) > 1e-5)
