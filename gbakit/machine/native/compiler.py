"""Compiles the decorated functions of some modules into one object file, on standard output.

This runs as a process of its own, so that a console never has to import numba. numba translates
each function once, with its callees left as declarations; LLVM then optimises them together.
That is several times quicker than numba's own way of optimising each callee again in each caller.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any, get_type_hints

from llvmlite import binding, ir
from numba import from_dtype, types
from numba.core import cgutils, compiler
from numba.core.registry import cpu_target
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, lower_cast

from gbakit.machine.native import U32, Record, Words
from gbakit.machine.native.loader import target_machine

Function = Callable[..., Any]
INT = ir.IntType(64)
# A large unit is translated in shares, each by a copy of this process with this variable set.
SHARE, MODULES_A_SHARE = "GBAKIT_COMPILER_SHARE", 10


def _call_pointer(returned: ir.Type, build: ir.IRBuilder, address: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returned, [argument.type for argument in arguments])
    return build.call(build.inttoptr(address, kind.as_pointer()), arguments)


def _differing_words(build: ir.IRBuilder, array: Any, words: Any) -> Any:
    sixteen = ir.VectorType(ir.IntType(32), 16).as_pointer()
    data = cpu_target.target_context.make_array(_numba_type(U32))(
        cpu_target.target_context, build, array
    ).data
    both = (build.load(build.bitcast(one, sixteen), align=4) for one in (data, words))
    return build.zext(build.bitcast(build.icmp_unsigned("!=", *both), ir.IntType(16)), INT)


PRIMITIVES: dict[str, Callable[..., Any]] = {
    "words_at": lambda build, value: build.inttoptr(value, ir.IntType(32).as_pointer()),
    "call_handler": partial(_call_pointer, ir.VoidType()),
    "call_translation": partial(_call_pointer, INT),
    "call_arithmetic": partial(_call_pointer, ir.VoidType()),
    "choose": ir.IRBuilder.select,
    "next_operation": lambda build, record: build.gep(record, [INT(1)]),
    "differing_words": _differing_words,
    "count_bits": lambda build, value: build.ctpop(value),
    "lowest_bit": lambda build, value: build.cttz(value, ir.IntType(1)(1)),
}


@cache
def _numba_type(annotation: Any) -> Any:
    if annotation is Words:
        return types.CPointer(types.uint32)
    if hasattr(annotation, "__metadata__"):
        return types.Array(from_dtype(annotation.__metadata__[0]), 1, "C")
    if issubclass(annotation, Record):
        return from_dtype(annotation.dtype())
    return {int: types.int64, bool: types.boolean, type(None): types.void}[annotation]


@cache
def _signature(function: Function) -> Any:
    *arguments, result = map(_numba_type, get_type_hints(function, include_extras=True).values())
    return result(*arguments)


def _role(function: Any) -> str:
    return getattr(function, "native_role", "") if callable(function) else ""


def _symbol(function: Function) -> str:
    bare = _role(function) in ("entry", "external")
    return function.__name__ if bare else f"{function.__module__}.{function.__name__}"


def _decorated() -> list[Function]:
    """Every decorated function that has been imported."""
    modules = [module for name, module in sys.modules.items() if name.startswith("gbakit.")]
    found = {value for module in modules for value in vars(module).values() if _role(value)}
    return sorted(found, key=_symbol)


def _declaration(module: ir.Module, function: Function) -> ir.Function:
    context, signature = cpu_target.target_context, _signature(function)
    void = signature.return_type == types.void
    returned = ir.VoidType() if void else context.get_value_type(signature.return_type)
    kind = ir.FunctionType(returned, [context.get_value_type(arg) for arg in signature.args])
    return cgutils.get_or_insert_function(module, kind, _symbol(function))


def _teach(function: Function) -> None:
    """Let numba call a decorated function by name, without looking into it."""
    signature = _signature(function)

    def call(context: Any, build: ir.IRBuilder, _: Any, arguments: Any) -> Any:
        value = build.call(_declaration(build.module, function), arguments)
        return context.get_dummy_value() if signature.return_type == types.void else value

    infer_global(function)(type("Declared", (ConcreteTemplate,), {"cases": [signature]}))
    lower_builtin(function, *signature.args)(call)


def _translate(function: Function) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.no_rewrites = flags.forceinline = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.boundscheck = os.environ.get("NUMBA_BOUNDSCHECK") == "1"
    signature = _signature(function)
    contexts = cpu_target.typing_context, cpu_target.target_context
    result = compiler.compile_extra(
        *contexts, function, signature.args, signature.return_type, flags, {}
    )
    for name, kind in result.fndesc.typemap.items():
        if isinstance(kind, types.Float):
            raise TypeError(f"{_symbol(function)}: {name} became a float; see native.wide")
    return result


def _define(module: ir.Module, function: Function, translated: Any) -> None:
    """Give a function its C interface. An index out of bounds, where that is checked, aborts."""
    context, signature = cpu_target.target_context, _signature(function)
    outer = _declaration(module, function)
    outer.attributes.add("noinline" if _role(function) in ("compiled", "entry") else "alwaysinline")
    outer.attributes.add("nounwind")
    build = ir.IRBuilder(outer.append_basic_block())
    if translated is None:
        value = PRIMITIVES[function.__name__](build, *outer.args)
        build.ret_void() if signature.return_type == types.void else build.ret(value)
        return
    inner = context.declare_function(module, translated.fndesc)
    status, value = context.call_conv.call_function(
        build, inner, signature.return_type, signature.args, outer.args
    )
    with cgutils.if_unlikely(build, status.is_error):
        cgutils.printf(build, f"index out of bounds in {_symbol(function)}\n")
        abort = cgutils.get_or_insert_function(module, ir.FunctionType(ir.VoidType(), []), "abort")
        build.call(abort, [])
        build.unreachable()
    build.ret_void() if signature.return_type == types.void else build.ret(value)


def _variadic() -> ir.Module:
    """Unicorn's uc_ctl is variadic, which some platforms pass differently; numba cannot say so."""
    module = cpu_target.target_context.create_module("variadic")
    control = ir.Function(module, ir.FunctionType(INT, [INT, INT], var_arg=True), "uc_ctl")
    fixed = ir.Function(module, ir.FunctionType(ir.VoidType(), [INT] * 4), "uc_ctl_range")
    build = ir.IRBuilder(fixed.append_basic_block())
    build.call(control, fixed.args)
    build.ret_void()
    return module


def _functions(modules: list[str]) -> list[Function]:
    """Import some modules, and return the decorated functions that are theirs to compile."""
    # numba spells a record's type out, field by field, each time that it types a use of one.
    types.Record.__repr__ = lambda record: f"Record{record._code}"
    for name in modules:
        import_module(name)
    for function in _decorated():
        _teach(function)
    # An array in a record is passed as any other array is.
    lower_cast(types.NestedArray, types.Array)(lambda *arguments: arguments[-1])
    cpu_target.target_context.refresh()
    homes = (*modules, "gbakit.machine.native")
    return [f for f in _decorated() if _role(f) != "external" and f.__module__ in homes]


def _export_only(module: Any, functions: list[Function]) -> None:
    names = set(map(_symbol, functions))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in names:
            value.linkage = "internal"


def _translate_all(functions: list[Function]) -> Any:
    """An LLVM module that defines these functions."""
    interface = cpu_target.target_context.create_module("interface")
    bodies = []
    for function in functions:
        translated = None if _role(function) == "primitive" else _translate(function)
        _define(interface, function, translated)
        if translated is not None:
            bodies.append(translated.library)
    module = binding.parse_assembly(str(interface))
    for library in bodies:
        module.link_in(library._final_module, preserve=True)
    for library in {helper for body in bodies for helper in body._linking_libraries}:
        module.link_in(library._get_module_for_linking(), preserve=True)
    _export_only(module, functions)
    return module


def compile_unit(modules: list[str]) -> bytes:
    """The object file for the decorated functions of these modules."""
    shares = max(1, min(os.cpu_count() or 1, len(modules) // MODULES_A_SHARE))
    helpers = [
        subprocess.Popen(
            [sys.executable, *sys.orig_argv[1:]],
            env=os.environ | {SHARE: f"{share} {shares}"},
            stdout=subprocess.PIPE,
        )
        for share in range(1, shares)
    ]
    functions = _functions(modules)
    whole = _translate_all(functions[::shares])
    for helper in helpers:
        bitcode, _ = helper.communicate()
        if helper.returncode:
            sys.exit(helper.returncode)
        whole.link_in(binding.parse_bitcode(bitcode))
    whole.link_in(binding.parse_assembly(str(_variadic())))
    _export_only(whole, [function for function in functions if _role(function) == "entry"])
    machine = target_machine()
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(whole, passes)
    return bytes(machine.emit_object(whole))


def _main(modules: list[str]) -> bytes:
    if SHARE not in os.environ:
        return compile_unit(modules)
    share, shares = map(int, os.environ[SHARE].split())
    return bytes(_translate_all(_functions(modules)[share::shares]).as_bitcode())


if __name__ == "__main__":
    gc.disable()
    sys.stdout.buffer.write(_main(sys.argv[1:]))
    sys.stdout.flush()
    os._exit(0)  # tearing numba down takes longer than some units take to compile
