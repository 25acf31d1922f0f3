#include "tiny_model.hpp"

#include "depth/estimate/onnx_runtime.hpp"
#include "lcdfx/error.hpp"

// The numbers are those of the fields in onnx.proto.
namespace lcdfx::test {
namespace {

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string field(std::uint64_t number, std::int64_t value) { return varint(number << 3) + varint(value); }

std::string field(std::uint64_t number, const std::string& bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string node(const std::string& operation, const std::string& input, const std::string& output,
                 const std::string& attribute = "") {
  return field(1, field(1, input) + field(2, output) + field(4, operation) +
                      (attribute.empty() ? "" : field(5, attribute)));
}

std::string cast_node(const std::string& input, const std::string& output, int type) {
  return node("Cast", input, output, field(1, "to") + field(3, type) + field(20, 2));
}

std::string tensor_info(const std::string& name, int type, const std::vector<std::int64_t>& shape) {
  std::string sides;
  for (const std::int64_t side : shape) sides += field(1, side < 0 ? "" : field(1, side));
  return field(1, name) + field(2, field(1, field(1, type) + (sides.empty() ? "" : field(2, sides))));
}

}  // namespace

std::string TinyModel::bytes() const {
  const std::string graph =
      cast_node("picture", "floats", 1) +
      node("ReduceMean", "floats", "mean", field(1, "axes") + field(8, colour_axis) + field(20, 7)) +
      node(last_step, "mean", "result") + cast_node("result", "depth", output_type) + field(2, "tiny") +
      field(11, tensor_info("picture", input_type, shape)) + field(12, tensor_info("depth", output_type, {}));
  return field(1, 8) + field(7, graph) + field(8, field(2, 13));
}

std::string why_no_model_runs() {
  try {
    depth::onnx::Runtime::get();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace lcdfx::test
