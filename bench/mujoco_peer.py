"""Runs a job in MuJoCo with each body as a trilinear flex, its fastest elastic solid."""

import time

import mujoco
import numpy as np

from job import BenchError, Floats, Job, Sample, numbers

# A contact time constant of 5 ms: MuJoCo needs at least two steps of 2 ms.
SOLREF = "0.005 1"


def model_xml(job: Job) -> str:
    # The priority makes a wall's friction that of the pair.
    walls = "".join(
        f'<geom type="plane" size="0 0 1" pos="{numbers(corner)}" zaxis="{numbers(sign * axis)}"'
        f' priority="1" friction="{job.wall_friction}" solref="{SOLREF}"/>'
        for corner, sign in ((job.box_low, 1), (job.box_high, -1))
        for axis in np.eye(3)
    )
    flexes = "".join(
        f"""
    <flexcomp name="body{number}" type="direct" dim="3" dof="trilinear" radius="0"
              mass="{body.mass}" point="{numbers(body.points)}" element="{numbers(body.tets)}">
      <elasticity young="{body.young}" poisson="{body.poisson}" damping="{body.damping_stiffness}"/>
      <contact selfcollide="none" internal="false" friction="{job.body_friction}"
               solref="{SOLREF}"/>
    </flexcomp>"""
        for number, body in enumerate(job.bodies)
    )
    return f"""
<mujoco>
  <option timestep="{job.dt}" gravity="{numbers(job.gravity)}" integrator="Euler" solver="CG"
          tolerance="1e-6"/>
  <worldbody>
    {walls}
    {flexes}
  </worldbody>
</mujoco>"""


class World:
    version: str = mujoco.__version__

    def __init__(self, job: Job) -> None:
        # Warnings are read from its counters; by default it would also leave a log file here.
        mujoco.set_mju_user_warning(lambda _: None)
        self.job = job
        self.model = mujoco.MjModel.from_xml_string(model_xml(job))
        self.data = mujoco.MjData(self.model)

    def corner_velocities(self) -> Floats:
        """[body, corner, axis]: the unknowns are three slides for each corner of a body's cell."""
        velocities: Floats = self.data.qvel.reshape(len(self.job.bodies), 8, 3)
        return velocities

    def throw(self, velocities: Floats) -> None:
        mujoco.mj_resetData(self.model, self.data)
        self.corner_velocities()[:] = velocities[:, None]

    def time_run(self) -> float:
        """CPU seconds for the whole run, which is one call: no Python runs between steps."""
        start = time.thread_time()
        mujoco.mj_step(self.model, self.data, nstep=self.job.steps)
        return time.thread_time() - start

    def check_centres(self, low: Floats, high: Floats) -> None:
        """Contacts are soft, so only a centre beyond a wall or near another counts as a failure."""
        centres, now = (low + high) / 2, f"at {self.data.time:.3f} s"
        if not np.all((self.job.box_low < centres) & (centres < self.job.box_high)):
            raise BenchError(f"a body left the box {now}")
        widths = (high - low).min(axis=1)
        distances = np.linalg.norm(centres[:, None] - centres, axis=2)
        np.fill_diagonal(distances, np.inf)
        if np.any(distances < np.minimum.outer(widths, widths) / 2):
            raise BenchError(f"a body sank halfway into another {now}")

    def watch_run(self) -> float:
        """Steps through the run, checks that it is the job, and returns the deepest penetration."""
        job, data = self.job, self.data
        normals = np.concatenate([np.eye(3), -np.eye(3)])
        approached = np.zeros((len(job.bodies), 6), bool)
        bounced = collided = False
        deepest = 0.0
        for _ in range(job.steps):
            mujoco.mj_step(self.model, data)
            low = np.minimum.reduceat(data.flexvert_xpos, self.model.flex_vertadr)
            high = np.maximum.reduceat(data.flexvert_xpos, self.model.flex_vertadr)
            self.check_centres(low, high)
            depths = np.hstack([job.box_low - low, high - job.box_high])
            # Between bodies the depth is MuJoCo's own, of one tet in another: a lower bound.
            gaps = data.contact.dist[np.all(data.contact.flex >= 0, axis=1)]
            collided |= gaps.size > 0
            deepest = max(deepest, depths.max(), -gaps.min(initial=0))
            # A bounce: a body has pressed into a wall, and later flies away from that wall.
            speeds = self.corner_velocities().mean(axis=1) @ normals.T
            approached |= (depths > 0) & (speeds < 0)
            flying = ~np.isin(np.arange(len(job.bodies)), data.contact.flex)
            bounced |= bool(np.any(approached & (speeds > 0) & flying[:, None]))
        # MuJoCo answers divergence with a warning and a reset, which also sets its clock back.
        warnings = [mujoco.mjtWarning(kind).name for kind in np.flatnonzero(data.warning.number)]
        if warnings or not np.isclose(data.time, job.steps * job.dt):
            raise BenchError(f"it was reset or dropped contacts: {', '.join(warnings)}")
        if not bounced:
            raise BenchError("no body ever bounced")
        if len(job.bodies) > 1 and not collided:
            raise BenchError("the bodies never touched each other")
        return float(deepest)

    def sample(self, velocities: Floats) -> Sample:
        """Times one whole run, then replays it off the clock to check it."""
        self.throw(velocities)
        seconds = self.time_run()
        timed_end = self.data.qpos.copy()
        self.throw(velocities)
        try:
            deepest = self.watch_run()
            if not np.array_equal(timed_end, self.data.qpos):
                raise BenchError("the replay differs from the timed run")
        except BenchError as error:
            thrown = velocities.tolist()
            raise BenchError(f"MuJoCo did not do the job at {thrown} m/s: {error}") from None
        return Sample(seconds, deepest)
