#pragma once

#include <stdexcept>
#include <string>

namespace lcdfx {
#pragma GCC visibility push(default)

/// The one exception that lcdfx throws. Its message is one line: the file or option, the cause and, where
/// there is one, the remedy.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    kFailed,        ///< The work could not be done.
    kUsage,         ///< The request was wrong. Nothing was written.
    kOutputClosed,  ///< The program reading the output went away.
  };

  explicit Error(const std::string& message, Kind kind = Kind::kFailed)
      : std::runtime_error(message), kind_(kind) {}

  static Error usage(const std::string& message) { return Error(message, Kind::kUsage); }

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

#pragma GCC visibility pop
}  // namespace lcdfx
