#pragma once

#include <exception>
#include <mutex>
#include <set>

#include "media/av.hpp"
#include "pipeline/meter.hpp"

namespace lcdfx::pipeline {

/// What all of a job's threads share with its caller: messages, figures, the wish to stop, the first error.
class Supervisor {
 public:
  Supervisor(const Observer& observer, Control& control) : observer_(observer), control_(control) {}

  [[nodiscard]] Meter& meter() { return meter_; }
  [[nodiscard]] Control& control() const { return control_; }

  [[nodiscard]] bool is_watched() const { return static_cast<bool>(observer_.on_frame); }

  /// Calls one of the observer's functions, if it is set, while no other is being called.
  template <class Callback, class... Arguments>
  void tell(Callback Observer::*callback, const Arguments&... arguments) {
    const std::lock_guard lock(observer_mutex_);
    if (observer_.*callback) (observer_.*callback)(arguments...);
  }

  /// Passes each message on once, however many segments meet its cause.
  [[nodiscard]] media::Notify notifier() {
    return [this](Severity severity, const std::string& message) {
      if (is_new(message)) tell(&Observer::on_message, severity, message);
    };
  }

  [[nodiscard]] bool stopping() const { return failed_ || control_.cancelled(); }
  [[nodiscard]] media::StopRequested stop_request() const {
    return [this] { return stopping(); };
  }

  [[nodiscard]] bool failed() const { return failed_; }

  /// Keeps the exception being handled, if it is the first.
  void fail() {
    const std::lock_guard lock(mutex_);
    if (!failed_.exchange(true)) first_error_ = std::current_exception();
  }

  void throw_if_failed() {
    const std::lock_guard lock(mutex_);
    if (first_error_) std::rethrow_exception(first_error_);
  }

 private:
  bool is_new(const std::string& message) {
    const std::lock_guard lock(mutex_);
    return said_.insert(message).second;
  }

  const Observer& observer_;
  Control& control_;
  Meter meter_;
  std::mutex mutex_, observer_mutex_;
  std::set<std::string> said_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr first_error_;
};

}  // namespace lcdfx::pipeline
