#pragma once

#include "media/output.hpp"

namespace lcdfx::media {

/// Moves a sound or subtitle track's packets to the output's clock, and picks those within the span.
class TrackCutter {
 public:
  /// `hides_run_up`: the sound that is kept from before the span will not be heard.
  TrackCutter(const AVStream& track, const Span& span, bool hides_run_up);

  /// False for a packet that is left out.
  [[nodiscard]] bool admit(AVPacket& packet, const Span& span) const;

  /// Gives an admitted or converted packet its times in `stream`. False if it lies past the span's end.
  [[nodiscard]] bool place(AVPacket& packet, AVRational time_base, const AVStream& stream, const Span& span);

 private:
  AVRational time_base_;
  bool sound_;
  std::int64_t run_up_ticks_;
  std::int64_t next_sample_ = AV_NOPTS_VALUE;
};

/// All that an edit list hides may be stated as padding. Only a short run-up of it is copied, so a player
/// would skip sound that should be heard.
void forget_cut_padding(AVCodecParameters& track);

}  // namespace lcdfx::media
