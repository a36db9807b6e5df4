"""A real Slurm cluster of one node, on loopback, with all its state in a temporary folder."""

import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tools_needed import require_tool

PATH = f"{os.environ['PATH']}:/usr/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "scancel", "scontrol", "sinfo", "squeue")

# With No*InAddrAny, a daemon listens only on the address of the host's name. A requeued job waits
# for its credential to expire, which takes two minutes by default.
CONFIGURATION = """\
ClusterName=pyjm
SlurmctldHost={host}({address})
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=10
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName={host} NodeAddr={address} CPUs=1
PartitionName={partition} Nodes={host}
"""


class Cluster:
    def __init__(self, folder, ports):
        self.folder, self.ports = folder, ports
        own = {name: value for name, value in os.environ.items() if not is_of_slurm(name)}
        self.variables = own | {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": PATH}

    def run(self, *command, cwd=None, **variables):
        """A client's output."""
        result = subprocess.run(
            command, cwd=cwd, env=self.variables | variables, capture_output=True, text=True
        )
        assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}{self.logs()}"
        return result.stdout.strip()

    def wait_until(self, condition, seconds=600):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, self.logs()
            time.sleep(0.25)

    def has_no_jobs(self):
        return not self.run("squeue", "--noheader")

    def logs(self):
        return "".join(f"\n{log.name}:\n{log.read_text()}" for log in self.folder.glob("*.log"))

    @contextmanager
    def daemon(self, name, *arguments):
        """It stays in the foreground, and setpriv ends it if pytest is killed."""
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                ["setpriv", "--pdeathsig=TERM", name, *arguments],
                cwd=self.folder,
                env=self.variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            yield
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def is_of_slurm(variable):
    """Those of a real cluster, in whose job the tests may be running."""
    return variable.startswith(("SLURM", "SBATCH_", "SQUEUE_", "SINFO_", "SCANCEL_", "SCONTROL_"))


def listening_addresses(ports):
    """The IPv4 addresses on which something listens at these ports."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    places = [row[1].split(":") for row in rows if row[3] == "0A"]
    found = (address for address, port in places if int(port, 16) in ports)
    return [ipaddress.ip_address(bytes.fromhex(address)[::-1]) for address in found]


def free_ports(address):
    with socket.create_server((address, 0)) as one, socket.create_server((address, 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def loopback_address_of_this_host():
    try:
        address = socket.gethostbyname(socket.gethostname())
    except OSError as error:
        require_tool("Slurm", f"the host's name has no address: {error}")
    if not ipaddress.ip_address(address).is_loopback:
        require_tool("Slurm", f"its daemons would listen on {address}, which is not loopback.")
    return address


@contextmanager
def one_node_cluster(partition):
    if missing := [name for name in PROGRAMS if not shutil.which(name, path=PATH)]:
        require_tool("Slurm", f"there is no {', '.join(missing)}.")
    address = loopback_address_of_this_host()
    with ExitStack() as stack:
        # Not pytest's own folder, whose path may be too long for a socket.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        cluster = Cluster(folder, free_ports(address))
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                host=socket.gethostname().partition(".")[0],
                address=address,
                ports=cluster.ports,
                user=getpass.getuser(),
                folder=folder,
                partition=partition,
            )
        )
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        flags = [f"--{flag}={folder}/munge.{suffix}" for flag, suffix in files.items()]
        # munged insists on a socket that every user can reach, unless it is forced.
        stack.enter_context(cluster.daemon("munged", "--foreground", "--force", *flags))
        cluster.wait_until((folder / "munge.socket").exists, 60)
        for name in ("slurmctld", "slurmd"):
            stack.enter_context(cluster.daemon(name, "-D"))
        cluster.wait_until(lambda: len(listening_addresses(cluster.ports)) == 2, 60)
        assert all(each.is_loopback for each in listening_addresses(cluster.ports))
        cluster.wait_until(lambda: cluster.run("sinfo", "--noheader", "--format=%T") == "idle", 60)
        try:
            yield cluster
        finally:
            cluster.run("scancel", f"--partition={partition}")
            cluster.wait_until(cluster.has_no_jobs, 120)
