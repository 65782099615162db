#include "wsncrypto/explain/survey.h"

#include <stdlib.h>
#include <string.h>

#include "wsncrypto/heard.h"

#define FRAME_TYPE_MASK 7

static void note_address(struct survey *survey, const struct wsn_address *address)
{
	if (address->len != 8 || survey->address_count == SURVEY_MAX_ADDRESSES)
		return;

	uint64_t *known = seen_find(&survey->known_addresses, &address->value, sizeof(address->value));

	if (!*known)
		survey->addresses[survey->address_count++] = address->value;
	*known = 1;
}

/* The stack may be the wrong one, so each is asked to read the beacon. */
static void note_beacon(struct survey *survey, const struct wsn_rx *rx, uint64_t n)
{
	struct wsn_network network = survey->keys->network;
	struct wsn_frame_header header = WSN_INIT(wsn_frame_header);

	if (!rx->has_time || !rx->wire.len || (rx->wire.data[0] & FRAME_TYPE_MASK) != WSN_FRAME_BEACON)
		return;
	for (size_t i = 0; (network.format = wsn_format_at(i)); i++) {
		if (wsn_frame_parse(&network, without_fcs(rx), &header) != WSN_OK || !header.has_asn)
			continue;
		survey->last_beacon = (struct beacon){ n, header.asn, rx->time_us };
		if (survey->first_beacon.n)
			return;
		survey->first_beacon = survey->last_beacon;
		for (size_t s = 0; s < survey->sample_count; s++)
			survey->samples[s]->beacon = survey->first_beacon;
		return;
	}
}

static struct wsn_address source_of(const struct survey *survey, const struct wsn_frame_header *header)
{
	if (!header)
		return (struct wsn_address){ 0 };
	if (header->type == WSN_FRAME_ACK && !header->src.len)
		return survey->last_destination;
	return header->type == WSN_FRAME_DOWNLINK ? header->dst : header->src;
}

static struct sample *keep(const struct survey *survey, const struct wsn_verdict *verdict, uint64_t n)
{
	size_t wire_len = verdict->rx->wire.len, payload_len = verdict->has_payload ? verdict->payload.len : 0;
	struct sample *sample = must_have(malloc(sizeof(*sample) + wire_len + payload_len));

	*sample = (struct sample){ n,
				   0,
				   *verdict,
				   *verdict->rx,
				   .source = source_of(survey, verdict->header),
				   .beacon = survey->last_beacon };
	sample->rx.wire.data = memcpy(sample->bytes, verdict->rx->wire.data, wire_len);
	sample->verdict.rx = &sample->rx;
	if (payload_len)
		sample->verdict.payload.data = memcpy(sample->bytes + wire_len, verdict->payload.data, payload_len);
	if (verdict->header) {
		sample->header = *verdict->header;
		sample->header.ies.data = NULL;
		sample->verdict.header = &sample->header;
	}
	return sample;
}

/* Frames of one kind fail for the same cause: they share a verdict, a sender, a key id and a level. */
static uint64_t *find_kind(struct survey *survey, const struct wsn_verdict *verdict)
{
	const struct wsn_frame_header none = { 0 }, *header = verdict->header ? verdict->header : &none;
	struct wsn_address source = source_of(survey, verdict->header);
	uint64_t kind[] = { verdict->code,
			    (uintptr_t)verdict->reason,
			    header->type,
			    header->level,
			    header->key_id_mode,
			    index_on_air(header),
			    source.value,
			    source.len == 2 ? source.pan : 0U,
			    0 };

	memcpy(&kind[COUNT_OF(kind) - 1], header->key_source, sizeof(header->key_source));
	/* These need no search, so the sender makes no difference. */
	if (verdict->has_payload || verdict->code == WSN_VERDICT_LEVEL_TOO_LOW || verdict->code == WSN_VERDICT_BAD_FCS)
		return seen_find(&survey->kinds, kind,
				 verdict->code == WSN_VERDICT_LEVEL_TOO_LOW ? 4 * sizeof(*kind) : sizeof(*kind));
	return seen_find(&survey->kinds, kind, sizeof(kind));
}

static void note_refusal(struct survey *survey, const struct wsn_verdict *verdict, uint64_t n)
{
	uint64_t *number = survey->kinds.count < 16 * SURVEY_MAX_SAMPLES ? find_kind(survey, verdict) : NULL;

	if (number && !*number && survey->sample_count < SURVEY_MAX_SAMPLES) {
		survey->samples[survey->sample_count] = keep(survey, verdict, n);
		*number = ++survey->sample_count;
	}
	if (number && *number)
		survey->samples[*number - 1]->count++;
	else
		survey->unsampled++;
}

void survey_take(void *user, const struct wsn_verdict *verdict, uint64_t n)
{
	struct survey *survey = user;
	const struct wsn_frame_header *header = verdict->header;

	if (verdict->code != WSN_VERDICT_BAD_FCS)
		note_beacon(survey, verdict->rx, n);
	if (survey->wanted ? n == survey->wanted : is_refusal(verdict->code)) {
		note_refusal(survey, verdict, n);
	} else if (!survey->wanted && (!survey->example || verdict->code < survey->example->verdict.code)) {
		free(survey->example);
		survey->example = keep(survey, verdict, n);
	}
	if (!header || verdict->code == WSN_VERDICT_BAD_FCS)
		return;
	survey->index_opened[index_on_air(header)] |= verdict->code == WSN_VERDICT_OK;
	note_address(survey, &header->src);
	note_address(survey, &header->dst);
	if (header->type != WSN_FRAME_ACK && header->type != WSN_FRAME_BEACON)
		survey->last_destination = header->dst;
	reuse_note(&survey->reuse, survey->keys, verdict, n);
}

void survey_free(struct survey *survey)
{
	for (size_t i = 0; i < survey->sample_count; i++)
		free(survey->samples[i]);
	free(survey->example);
	free(survey->kinds.entries);
	free(survey->known_addresses.entries);
	reuse_free(&survey->reuse);
}
