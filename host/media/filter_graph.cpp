#include "media/filter_graph.hpp"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <fmt/core.h>

#include "media/versions.hpp"

namespace lcdfx::media {
namespace {

constexpr const char* kSubject = "converting a frame";

std::string source_arguments(const AVFrame& frame, AVRational time_base) {
  const std::string timing = fmt::format("time_base={}/{}", time_base.num, time_base.den);
  if (frame.nb_samples > 0) {
    return fmt::format("{}:sample_rate={}:sample_fmt={}:channel_layout={}", timing, frame.sample_rate,
                       av_get_sample_fmt_name(static_cast<AVSampleFormat>(frame.format)),
                       layout_name(frame.ch_layout));
  }
  return fmt::format("{}:video_size={}x{}:pix_fmt={}:pixel_aspect={}/{}{}", timing, frame.width, frame.height,
                     frame.format, frame.sample_aspect_ratio.num, std::max(1, frame.sample_aspect_ratio.den),
                     buffer_colour_arguments(frame));
}

AVFilterInOut* open_end(const char* name, AVFilterContext* filter) {
  AVFilterInOut* end = allocated(avfilter_inout_alloc());
  end->name = av_strdup(name);
  end->filter_ctx = filter;
  return end;
}

}  // namespace

std::string layout_name(const AVChannelLayout& layout) {
  std::array<char, 256> name{};
  av_channel_layout_describe(&layout, name.data(), name.size());
  return name.data();
}

FilterGraph::FilterGraph(const AVFrame& first, AVRational time_base, const std::string& chain)
    : graph_(allocated(avfilter_graph_alloc())), time_base_(time_base) {
  const bool sound = first.nb_samples > 0;
  check(avfilter_graph_create_filter(&source_, avfilter_get_by_name(sound ? "abuffer" : "buffer"), "in",
                                     source_arguments(first, time_base).c_str(), nullptr, graph_.get()),
        kSubject);
  check(avfilter_graph_create_filter(&sink_, avfilter_get_by_name(sound ? "abuffersink" : "buffersink"),
                                     "out", nullptr, nullptr, graph_.get()),
        kSubject);
  AVFilterInOut* outputs = open_end("in", source_);
  AVFilterInOut* inputs = open_end("out", sink_);
  const int status = avfilter_graph_parse_ptr(graph_.get(), chain.c_str(), &inputs, &outputs, nullptr);
  avfilter_inout_free(&inputs);
  avfilter_inout_free(&outputs);
  check(status, kSubject);
  check(avfilter_graph_config(graph_.get(), nullptr), kSubject);
}

void FilterGraph::push(const AVFrame* frame) { check(av_buffersrc_write_frame(source_, frame), kSubject); }

FramePtr FilterGraph::pull() {
  FramePtr frame = make_frame();
  const int status = av_buffersink_get_frame(sink_, frame.get());
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return nullptr;
  check(status, kSubject);
  if (frame->pts != AV_NOPTS_VALUE)
    frame->pts = av_rescale_q(frame->pts, av_buffersink_get_time_base(sink_), time_base_);
  return frame;
}

}  // namespace lcdfx::media
