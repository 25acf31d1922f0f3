#pragma once

#include <array>
#include <string>

namespace lcdfx::test {

class Pipe {
 public:
  Pipe();
  ~Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  [[nodiscard]] int reading_end() const { return ends_[0]; }
  [[nodiscard]] int writing_end() const { return ends_[1]; }
  void close_reading_end();
  void close_writing_end();

  void write(std::string_view bytes) const;
  /// Fewer only at the end, or after a wait so long that no more will come.
  [[nodiscard]] std::string read(std::size_t bytes) const;
  [[nodiscard]] std::string read_line() const;

 private:
  std::array<int, 2> ends_{};
};

}  // namespace lcdfx::test
