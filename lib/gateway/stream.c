#include "gateway/stream.h"

void wsni_stream_forget(struct stream *stream)
{
	stream->started = false;
	stream->highest = 0;
	stream->gaps.count = 0;
	stream->run = RUN_NONE;
	stream->early_count = 0;
	stream->early_end = stream_near_zero(stream);
	memset(stream->recent, 0, sizeof(stream->recent));
}

uint32_t wsni_stream_spent(const struct stream *stream)
{
	uint32_t end = (uint32_t)(stream->held ? stream->held->position : stream->highest) + 1;

	if (stream->id.lane & LANE_ASN)
		return 0;
	return end > stream->spent ? end : stream->spent;
}

static uint32_t gap_find(const struct stream *stream, uint64_t position)
{
	uint32_t low = 0, high = stream->gaps.count;

	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (position > stream->gaps.at[middle].last)
			low = middle + 1;
		else if (position < stream->gaps.at[middle].first)
			high = middle;
		else
			return middle;
	}
	return NONE;
}

bool wsni_stream_awaits(const struct stream *stream, uint64_t position)
{
	return gap_find(stream, position) != NONE;
}

static void gaps_remove(struct stream *stream, uint32_t at, uint32_t count)
{
	stream->gaps.count -= count;
	memmove(stream->gaps.at + at, stream->gaps.at + at + count, (stream->gaps.count - at) * sizeof(struct gap));
}

/* With no memory the gap is dropped, which refuses late frames and so is safe. */
static void gaps_insert(struct stream *stream, uint32_t at, struct gap gap)
{
	if (!ARRAY_HAS_ROOM(stream->gaps))
		return;
	memmove(stream->gaps.at + at + 1, stream->gaps.at + at, (stream->gaps.count++ - at) * sizeof(gap));
	stream->gaps.at[at] = gap;
}

static void gaps_fill(struct stream *stream, uint64_t position)
{
	uint32_t at = gap_find(stream, position);
	struct gap gap = stream->gaps.at[at];

	gaps_remove(stream, at, 1);
	if (position < gap.last)
		gaps_insert(stream, at, (struct gap){ position + 1, gap.last });
	if (position > gap.first)
		gaps_insert(stream, at, (struct gap){ gap.first, position - 1 });
}

static void gaps_trim(struct stream *stream)
{
	uint32_t old = 0;

	if (stream->id.lane & LANE_ASN) {
		old = stream->gaps.count > WINDOW_ASNS ? stream->gaps.count - WINDOW_ASNS : 0;
	} else if (stream->highest > WINDOW_COUNTERS) {
		uint64_t lowest = stream->highest - WINDOW_COUNTERS;

		while (old < stream->gaps.count && stream->gaps.at[old].last < lowest)
			old++;
		if (old < stream->gaps.count && stream->gaps.at[old].first < lowest)
			stream->gaps.at[old].first = lowest;
	}
	if (old)
		gaps_remove(stream, 0, old);
}

void wsni_stream_accept(struct stream *stream, uint64_t position, uint16_t mark, bool keep_gaps)
{
	uint64_t expected = stream->started ? stream->highest + 1 : 0;

	if (position < expected) {
		gaps_fill(stream, position);
	} else {
		if (keep_gaps && position > expected)
			gaps_insert(stream, stream->gaps.count, (struct gap){ expected, position - 1 });
		stream->highest = position;
		stream->mark = mark;
		stream->started = true;
	}
	if (stream->gaps.count)
		gaps_trim(stream);
	stream->run = RUN_NONE;
	stream->excused = false;
	if (position >= stream->early_end)
		return;
	if (stream->early_count < EARLY_FRAMES)
		stream->early[stream->early_count++] = mark;
	else
		stream->early_end = (uint32_t)position;
}

static bool stream_accepted_early(const struct stream *stream, uint16_t mark)
{
	for (size_t i = 0; i < stream->early_count; i++)
		if (stream->early[i] == mark)
			return true;
	return false;
}

/* A frame that was never accepted could also be merely late. */
static bool stream_is_far_behind(const struct stream *stream, uint64_t position)
{
	return position <= 1 || position * (stream->id.lane & LANE_ASN ? 2 : 8) < stream->highest;
}

static enum run stream_next_run(const struct stream *stream, uint64_t position, uint16_t mark)
{
	bool early = position < stream->early_end;

	if (early && stream_accepted_early(stream, mark))
		return RUN_REPLAY;
	if (early && stream_is_far_behind(stream, position))
		return RUN_RESET;
	if (stream->run == RUN_NONE || position < stream->run_position || (early && stream->run == RUN_REPLAY))
		return position < stream_near_zero(stream) ? RUN_FIRST : RUN_NONE;
	if ((stream->run == RUN_FIRST || stream->run == RUN_SECOND) && position > stream->run_position)
		return (enum run)(stream->run + 1);
	return (enum run)stream->run;
}

enum wsn_verdict_code wsni_stream_refuse(struct stream *stream, uint64_t position, uint16_t mark)
{
	enum run run;

	if (position == stream->highest && mark == stream->mark)
		return WSN_VERDICT_DUPLICATE;
	run = stream_next_run(stream, position, mark);
	/* One replayed frame does not hide a restart. */
	if (stream->run != RUN_RESET || run == RUN_RESET) {
		stream->run = (uint8_t)run;
		stream->run_position = position;
	}
	if (run != RUN_RESET)
		return WSN_VERDICT_REPLAY;
	return stream->id.lane & LANE_ASN ? WSN_VERDICT_ASN_RESET : WSN_VERDICT_COUNTER_RESET;
}

bool wsni_stream_is_retry(struct stream *stream, uint32_t digest, uint64_t asn, uint32_t slots, bool remember)
{
	digest += !digest; /* 0 marks an empty place */
	for (size_t i = 0; i < RECENT_FRAMES; i++) {
		uint32_t since = (uint32_t)asn - stream->recent[i].asn;

		if (stream->recent[i].digest == digest && (since <= slots || -since <= slots))
			return true;
	}
	if (!remember)
		return false;
	memmove(stream->recent + 1, stream->recent, sizeof(stream->recent) - sizeof(*stream->recent));
	stream->recent[0] = (struct recent_frame){ digest, (uint32_t)asn };
	return false;
}
