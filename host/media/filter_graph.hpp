#pragma once

extern "C" {
#include <libavfilter/avfilter.h>
}

#include "media/av.hpp"

namespace lcdfx::media {

/// A chain of libavfilter's filters with one input and one output.
class FilterGraph {
 public:
  /// For frames like `first`, timed in `time_base`. `chain` must hold no text of the user's.
  FilterGraph(const AVFrame& first, AVRational time_base, const std::string& chain);

  /// Null ends the stream.
  void push(const AVFrame* frame);

  /// Null when more must be pushed. Times are in the input's time base.
  FramePtr pull();

 private:
  std::unique_ptr<AVFilterGraph, FreeByAddress<avfilter_graph_free>> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  AVRational time_base_;
};

/// Such as "5.1(side)".
std::string layout_name(const AVChannelLayout& layout);

}  // namespace lcdfx::media
