"""From a user's kernel source to a translation unit, at the sub-group size it will run with."""

import re
from dataclasses import dataclass, replace

from pyjm._compiler import user_headers
from pyjm._compiler.isa.build import compiler_version, machine_code
from pyjm._compiler.isa.report import KernelReport
from pyjm._compiler.source import Source
from pyjm._compiler.spirv import required_sub_group_size
from pyjm._compiler.translation import translate, translate_to_images
from pyjm._devices.backends import NATIVE, Backend
from pyjm._errors import CompileError
from pyjm._hardware.profiles import Profile
from pyjm._kernel.preamble import INCLUDES, guess_sub_group_size
from pyjm._kernel.signature import PROBES, Signature, read_signature
from pyjm._sanitizer.build_flags import compat_folder
from pyjm._sanitizer.module import with_log

_NAME_LABEL = "<after the source, where pyjm.Kernel names it>"
_UNROLL = ("-DPYJM_UNROLL", "-DPYJM_UNROLL=1")
_MAY_NAME_A_SIZE = re.compile(r"sub_group_size|#\s*include\s*(?!\s|<(sycl/|pyjm/|\w+>))")


@dataclass(frozen=True)
class UserKernel:
    text: str
    name: str
    checks: bool
    options: tuple[str, ...]

    def translate(self, profile: Profile, backend: Backend) -> tuple[Source, Signature]:
        """Portable tiles are best built for one size, but only a build tells which was asked for.

        So the size is guessed from the text, and a wrong guess costs a second build.
        """
        guess = guess_sub_group_size(self.text, profile)
        may_ask_for_size = _MAY_NAME_A_SIZE.search(self.text) or set(self.options) - set(_UNROLL)
        source = self._source(profile, backend, guess, impose=not may_ask_for_size)
        try:
            modules = translate(source)
        except CompileError as error:
            log = self._renumbered(error.log, source)
            raise CompileError(str(error).removesuffix(error.log).strip(), log) from None
        signature = read_signature(self.name, modules)
        asked = required_sub_group_size(modules[signature.entry], signature.entry)
        if asked != guess:
            lanes = asked or profile.sub_group_size
            source = self._source(profile, backend, lanes, impose=asked is None)
        return source, signature

    def machine_code(self, profile: Profile) -> KernelReport:
        compiler = compiler_version(profile.name)  # first, since a missing one says what to install
        source, signature = self.translate(profile, NATIVE)
        image = translate_to_images(source)[signature.entry]
        code = machine_code(image, profile.name, source.options)[signature.entry]
        fields = vars(replace(code, name=self.name))
        return KernelReport(**fields, arch=profile.name, compiler=compiler)

    @property
    def _label(self) -> str:
        return f"<{self.name.split('<')[0].strip()}>"

    def _renumbered(self, log: str, source: Source) -> str:
        """The run-time compiler's messages ignore #line."""
        preamble = source.text[: source.text.index("#line")].count("\n") + 1

        def place(match: re.Match[str]) -> str:
            line = int(match[1]) - preamble
            if line > self.text.count("\n") + 1:
                return f"{_NAME_LABEL}:1"
            return f"{self._label}:{line}" if line > 0 else match[0]

        renumbered = re.sub(r"\brtc_\d+\.cpp:(\d+)", place, log)
        # The name is used several times there, and its first error says it all.
        return _NAME_LABEL.join(renumbered.split(_NAME_LABEL)[:2])

    def _source(self, profile: Profile, backend: Backend, lanes: int, *, impose: bool) -> Source:
        options = [f"-I{compat_folder()}", *(o for o in self.options if o not in _UNROLL)]
        if impose:  # despite its name, this overrides a kernel's sub_group_size property
            options.append(f"-fsycl-default-sub-group-size={lanes}")
        source = backend.source(
            f'#line 1 "{self._label}"\n{self.text}\n\n'
            f'#line 1 "{_NAME_LABEL}"\nPYJM_DETAIL_DESCRIBE({self.name}) '
            + user_headers.stamp(self.text, self.options),
            arch=profile.name,
            includes=INCLUDES,
            sub_group_size=lanes,
            checks=self.checks,
            unroll=any(option in _UNROLL for option in self.options),
            options=options,
        )
        return with_log(replace(source, instantiations=PROBES))
