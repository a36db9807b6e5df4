# The one list of pyjm's exports. Type checkers and editors read it, and so does `import pyjm`.

from ._arrays.array import Array as Array
from ._arrays.check import check_array as check_array
from ._arrays.creation import asarray as asarray
from ._arrays.creation import empty as empty
from ._arrays.packed import Packed as Packed
from ._arrays.packing import pack as pack
from ._arrays.packing import unpack as unpack
from ._arrays.subarrays import Subarrays as Subarrays
from ._arrays.subarrays import subarrays as subarrays
from ._devices.target import Target as Target
from ._errors import CompileError as CompileError
from ._errors import DeviceError as DeviceError
from ._jit.function import jit as jit
from ._jit.intrinsics import coordinates as coordinates
from ._jit.intrinsics import program_id as program_id
from ._kernel.arguments import LocalMemory as LocalMemory
from ._kernel.kernel import Kernel as Kernel
from ._matmul.matmul import matmul as matmul
from ._matmul.ragged import ragged_matmul as ragged_matmul
from ._models.check import check_model as check_model
from ._models.verdict import ModelVerdict as ModelVerdict
from ._rules.check import check as check
from ._rules.check import padded_stride as padded_stride
from ._rules.verdict import Finding as Finding
from ._rules.verdict import RestrictionError as RestrictionError
from ._rules.verdict import RestrictionWarning as RestrictionWarning
from ._rules.verdict import Verdict as Verdict
from ._sanitizer.build_flags import get_include as get_include
from ._scan.group_scan import GroupScan as GroupScan
from ._scan.group_scan import group_scan as group_scan
from ._scan.scan import scan as scan
from ._tiles.compute import joint_matrix_copy as joint_matrix_copy
from ._tiles.compute import joint_matrix_fill as joint_matrix_fill
from ._tiles.compute import joint_matrix_mad as joint_matrix_mad
from ._tiles.memory import joint_matrix_load as joint_matrix_load
from ._tiles.memory import joint_matrix_store as joint_matrix_store
from ._tiles.tile import Tile as Tile

__version__: str
