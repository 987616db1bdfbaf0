"""Writes a model that uses every supported ONNX operator, and what ONNX's own evaluator gives for it."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

FOLDER = Path(__file__).parent.parent / "crates/demeanor-onnx/tests/operators"
INPUT = np.array([[-2.5, -0.5, 0.0, 0.25, 1.5, 3.0], [4.0, -1.0, 0.75, -3.5, 2.0, 0.5]], np.float32)

random = np.random.default_rng(0)
nodes: list[onnx.NodeProto] = []
stored: list[TensorProto] = []
cases: list[tuple[str, str]] = []


def store(value: Any, dtype: Any = np.float32) -> str:
    stored.append(numpy_helper.from_array(np.array(value, dtype), f"w{len(stored)}"))
    return stored[-1].name


def ints(*values: int) -> str:
    return store(values, np.int64)


def weights(*shape: int) -> str:
    return store(random.uniform(0.1, 1.0, shape))


def node(operator: str, *inputs: str, **attributes: Any) -> str:
    nodes.append(helper.make_node(operator, inputs, [f"t{len(nodes)}"], **attributes))
    return str(nodes[-1].output[0])


def case(operator: str, *inputs: str, **attributes: Any) -> str:
    result = node(operator, *inputs, **attributes)
    cases.append((operator, node("Flatten", node("Cast", result, to=TensorProto.FLOAT))))
    return result


for name in [
    "Identity", "Dropout", "Abs", "Neg", "Sign", "Floor", "Ceil", "Round", "Exp", "Sin", "Cos", "Erf", "Tanh",
    "Relu", "Sigmoid", "Softplus", "Softsign", "Mish", "HardSwish", "HardSigmoid", "LeakyRelu", "Elu", "Selu",
    "Gelu", "Softmax", "LogSoftmax",
]:
    case(name, "x")
positive = node("Exp", "x")
for name in ["Reciprocal", "Sqrt", "Log"]:
    case(name, positive)
for name in [
    "Add", "Sum", "Sub", "Mul", "Div", "Pow", "Min", "Max", "Equal", "Less", "LessOrEqual", "Greater",
    "GreaterOrEqual",
]:
    case(name, positive, store([1, 0.5, 1, 2, 3, -1]))
mask = node("Less", "x", store(0.5))
case("And", mask, node("Greater", "x", store(-1)))
case("Or", case("Not", mask), node("Less", "x", store(-1)))
case("Where", mask, "x", weights(6))
case("PRelu", "x", weights(6))
case("Gelu", "x", approximate="tanh")
case("Clip", "x", store(-1), store(1))
case("Div", case("Cast", "x", to=TensorProto.INT64), ints(2))

grid = case("Reshape", "x", ints(0, 2, -1))
for name in ["ReduceMean", "ReduceSum", "ReduceProd", "ReduceMax", "ReduceMin", "ReduceL2"]:
    case(name, grid, ints(1), keepdims=0)
case("Gemm", "x", weights(6, 3), weights(3), alpha=0.5, beta=2.0)
case("Gemm", case("Concat", "x", positive, axis=-1), weights(3, 12), transB=1)
case("MatMul", "x", weights(6, 2))
case("MatMul", grid, case("Transpose", grid, perm=[0, 2, 1]))
case("MatMul", grid, weights(3))
case("Softmax", grid, axis=1)
case("Conv", grid, weights(4, 1, 2), weights(4), group=2, pads=[1, 0], strides=[2])
case("Conv", case("Unsqueeze", grid, ints(1)), weights(2, 1, 2, 2), dilations=[1, 2])
case("LayerNormalization", "x", weights(6), weights(6))
case("BatchNormalization", grid, weights(2), weights(2), weights(2), weights(2))
case("Squeeze", node("Unsqueeze", "x", ints(-1)), ints(2))
case("Gather", "x", ints(4, -1, 0), axis=1)
case("Slice", "x", ints(-1), ints(-(2**63)), ints(1), ints(-2))
case("Slice", grid, ints(1, 1), ints(2**63 - 1, 3), ints(1, 2))
case("Expand", node("ReduceSum", "x", ints(1)), node("Shape", "x"))
case("ConstantOfShape", node("Shape", grid, end=2), value=numpy_helper.from_array(np.array([7], np.float32)))
case("Add", "x", node("Constant", value=numpy_helper.from_array(np.array([1.5], np.float32))))
nodes.append(helper.make_node("Split", ["x", ints(2, 4)], ["left", "right"], axis=1))
cases += [("Split", "left"), ("Split", "right")]

output = node("Concat", *(result for _, result in cases), axis=1)
x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", 6])
y = helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", "options"])
graph = helper.make_graph(nodes, "operators", [x], [y], stored)
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)])
results: Any = ReferenceEvaluator(model).run([result for _, result in cases], {"x": INPUT})
lines = [("input", INPUT), *zip((name for name, _ in cases), results, strict=True)]

FOLDER.mkdir(exist_ok=True)
onnx.save(model, FOLDER / "model.onnx")
text = "".join(f"{name} {' '.join(f'{it:.7g}' for it in values.flat)}\n" for name, values in lines)
(FOLDER / "expected.txt").write_text(text)
