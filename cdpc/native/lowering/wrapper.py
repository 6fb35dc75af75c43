"""The function that Python calls: it checks and unpacks the arguments, and releases the GIL.

It needs only Python's stable interface and numpy 2's layout, where numba's own would need numba.
"""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import BaseNamedTuple
from numba.np.arrayobj import populate_array

from cdpc.native.lowering.records import Reference, address_of
from cdpc.native.lowering.vectors import INT, call
from cdpc.native.variants import SYMBOL

_BYTE, _SIZE, _POINTER = ir.IntType(8), cgutils.intp_t, cgutils.voidptr_t
_HEAD, _SIZES = ir.ArrayType(_BYTE, object.__basicsize__), _SIZE.as_pointer()
_ARRAY = {"head": _HEAD, "data": _POINTER, "rank": INT, "shape": _SIZES, "strides": _SIZES}
_ARRAY |= {"base": _POINTER, "dtype": _POINTER, "flags": INT}
_DTYPE = {"head": _HEAD, "scalar": _POINTER, "kind": _BYTE, "code": _BYTE, "order": _BYTE}
_DTYPE |= {"number": INT, "flags": ir.IntType(64), "itemsize": _SIZE}
_CONTIGUOUS_AND_ALIGNED = 0x101
_SWAPPED = np.dtype(int).newbyteorder().byteorder


class Wrapper:
    """Takes the tuple of arguments, and the types `np.ndarray`, `TypeError` and `RuntimeError`.

    The errors are not linked by name, since numba gives their symbols another meaning when loaded.
    """

    def __init__(self, kernel: Any, lowered: Any) -> None:
        self.name, self.context = kernel.__name__, lowered.target_context
        self.module = self.context.create_module("wrapper")
        function = ir.Function(self.module, ir.FunctionType(_POINTER, [_POINTER] * 4), SYMBOL)
        self.builder = builder = ir.IRBuilder(function.append_basic_block())
        self.python = self.context.get_python_api(builder)
        given, self.ndarray, self.type_error, runtime_error = function.args
        signature, names = lowered.signature, list(inspect.signature(kernel).parameters)
        arguments = self._fields(given, signature.args, names, "its arguments")
        thread = self.python.save_thread()
        status, result = self.context.call_internal_no_propagate(
            builder, lowered.fndesc, signature, arguments
        )
        self.python.restore_thread(thread)
        self._require(status.is_ok, "the kernel raised an exception", runtime_error)
        builder.ret(self.python.from_native_value(signature.return_type, result))

    def _require(self, holds: Any, message: str, error: Any = None) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(holds)):
            self.python.err_set_string(error or self.type_error, f"{self.name}: {message}")
            self.builder.ret(_POINTER(None))

    def _require_equal(self, value: Any, wanted: int, message: str) -> None:
        self._require(self.builder.icmp_signed("==", value, value.type(wanted)), message)

    def _fields(self, given: Any, kinds: Any, names: list[str], name: str) -> list[Any]:
        self._require_equal(
            self.python.tuple_size(given), len(kinds), f"{name} must be {len(kinds)} values"
        )
        items = [self.python.tuple_getitem(given, n) for n in range(len(kinds))]
        return list(map(self._unpacked, items, kinds, names))

    def _unpacked(self, given: Any, kind: Any, name: str) -> Any:
        if isinstance(kind, Reference):
            record = self._unpacked(given, kind.target, name)
            self._require_columns(record, kind, name)
            return address_of(self.builder, record)
        if isinstance(kind, BaseNamedTuple):
            fields = self._fields(given, kind, [f"{name}.{field}" for field in kind.fields], name)
            return self.context.make_tuple(self.builder, kind, fields)
        if isinstance(kind, types.Array):
            return self._array(given, kind, name)
        is_float = isinstance(kind, types.Float)
        number = (self.python.float_as_double if is_float else self.python.long_as_longlong)(given)
        self._require(self.builder.not_(self.python.c_api_error()), f"{name} must be one {kind}")
        return self.context.cast(
            self.builder, number, types.double if is_float else types.int64, kind
        )

    def _require_columns(self, record: Any, kind: Reference, name: str) -> None:
        for position, columns in enumerate(kind.columns):
            if columns:
                value = self.builder.extract_value(record, position)
                array = self.context.make_array(kind.target[position])(
                    self.context, self.builder, value
                )
                message = f"{name}.{kind.target.fields[position]} must have {columns} columns"
                self._require_equal(self.builder.extract_value(array.shape, 1), columns, message)

    def _read(self, address: Any, layout: dict[str, Any]) -> dict[str, Any]:
        struct = ir.LiteralStructType(list(layout.values()))
        whole = self.builder.load(self.builder.bitcast(address, struct.as_pointer()))
        return dict(zip(layout, cgutils.unpack_tuple(self.builder, whole), strict=True))

    def _array(self, given: Any, kind: Any, name: str) -> Any:
        builder, dtype = self.builder, np.dtype(kind.dtype.name)
        message = f"{name} must be a C-contiguous array of {dtype} with rank {kind.ndim}"
        self._require_equal(
            call(builder, "PyObject_IsInstance", INT, given, self.ndarray), 1, message
        )
        array = self._read(given, _ARRAY)
        element = self._read(array["dtype"], _DTYPE)
        self._require(builder.icmp_signed("!=", element["order"], _BYTE(ord(_SWAPPED))), message)
        for value, wanted in [
            (array["rank"], kind.ndim),
            (builder.and_(array["flags"], INT(_CONTIGUOUS_AND_ALIGNED)), _CONTIGUOUS_AND_ALIGNED),
            (element["kind"], ord(dtype.kind)),
            (element["itemsize"], dtype.itemsize),
        ]:
            self._require_equal(value, wanted, message)
        made = self.context.make_array(kind)(self.context, builder)
        shape, strides = (
            [builder.load(cgutils.gep(builder, array[part], axis)) for axis in range(kind.ndim)]
            for part in ("shape", "strides")
        )
        data = builder.bitcast(array["data"], made.data.type)
        populate_array(made, data, shape, strides, dtype.itemsize, meminfo=None)
        return made._getvalue()
