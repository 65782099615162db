/* JSON lines or a capture, appended to a file or written to a pipe. A pipe that nobody reads stalls only this sink. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pack.h"
#include "sink/layout.h"
#include "sink/sink.h"

#define SECTOR_LEN 512
#define FILE_BATCH_LEN 65536
#define PIPE_BATCH_LEN (PIPE_BUF / 2) /* so that a write is whole records, and never blocks */
#define RETRY_PAUSE (500 * MILLISECOND)

struct file_sink {
	const struct file_layout *layout;
	int fd, link_type;
	bool regular, is_stdout, blocked;
	uint64_t retry_at;
	sd_event_source *writable;
	struct wsn_buffer batch;
	size_t written;
};

/* A new file's name must be on the disk before any record in it counts as safe. */
static bool sync_folder(const char *path)
{
	char *copy = must_have(strdup(path));
	int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	bool ok = folder < 0 || fsync(folder) == 0;

	if (folder >= 0)
		close(folder);
	free(copy);
	return ok;
}

/* After a power cut, any sector that had not been synced may read as zeros. Returns len if none does. */
static off_t first_hole(FILE *existing, uint64_t safe_len, off_t len)
{
	static const uint8_t zeros[SECTOR_LEN];
	uint8_t sector[SECTOR_LEN];
	off_t at = safe_len < (uint64_t)len ? (off_t)safe_len : len;
	size_t got;

	if (fseeko(existing, at, SEEK_SET) != 0)
		return len;
	while ((got = fread(sector, 1, (size_t)(SECTOR_LEN - at % SECTOR_LEN), existing)) &&
	       memcmp(sector, zeros, got) != 0)
		at += (off_t)got;
	return got ? at : len;
}

/* A crash can leave holes, or half a record. None of that was counted as safe, so it is cut off and written again. */
static const char *resume_file(struct sink *sink, off_t *len)
{
	struct file_sink *file = sink->state;
	const char *path = sink->endpoint.path;
	FILE *existing = fopen(path, "re");

	if (!existing)
		return strerror(errno);

	off_t whole = file->layout->whole_len(existing, first_hole(existing, sink->safe_len, *len), file->link_type);
	bool unreadable = ferror(existing);

	fclose(existing);
	if (unreadable)
		return "it cannot be read";
	if (whole < 0)
		return file->layout->foreign;
	if (whole < *len && ftruncate(file->fd, whole) != 0)
		return strerror(errno);
	if (fdatasync(file->fd) != 0 || !sync_folder(path))
		return strerror(errno);
	*len = whole;
	sink->safe_len = (uint64_t)whole;
	return NULL;
}

/* A batch that a full disk cut short is written again whole, perhaps to another file, so this one gives it back. */
static void cut_unfinished_batch(const struct file_sink *file)
{
	if (file->written && file->regular && !file->is_stdout &&
	    ftruncate(file->fd, lseek(file->fd, 0, SEEK_END) - (off_t)file->written) != 0)
		report_verbose("an output may end in half a record: %s", strerror(errno));
}

static void detach(struct file_sink *file)
{
	cut_unfinished_batch(file);
	file->writable = sd_event_source_disable_unref(file->writable);
	if (file->fd >= 0)
		close(file->fd);
	file->fd = -1;
	file->batch.len = file->written = 0;
	file->blocked = false;
}

static const char *attach(struct sink *sink)
{
	struct file_sink *file = sink->state;
	const char *path = sink->endpoint.path;
	struct stat about;

	file->fd = file->is_stdout
			   ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
			   : open(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0600);
	if (file->fd < 0 || fstat(file->fd, &about) != 0)
		return errno == ENXIO ? "nothing is reading it" : strerror(errno);
	file->regular = S_ISREG(about.st_mode);

	const char *problem = file->regular && !file->is_stdout ? resume_file(sink, &about.st_size) : NULL;

	if (problem)
		detach(file);
	else if (file->layout->begin && (!file->regular || !about.st_size))
		file->layout->begin(file->link_type, &file->batch);
	return problem;
}

static void give_up(struct sink *sink, const char *problem)
{
	struct file_sink *file = sink->state;

	sink->gone = file->is_stdout;
	health_fail(&sink->health, "%s%s", problem, sink->gone ? "" : "; retrying");
	detach(file);
	sink_rewind(sink, sink->safe);
	file->retry_at = monotonic_now() + RETRY_PAUSE;
}

static bool open_file(struct sink *sink, const struct file_layout *layout)
{
	struct file_sink *file = sink->state = must_have(calloc(1, sizeof(*file)));
	struct stat about;

	file->layout = layout;
	file->link_type = sink->host->link_type;
	file->is_stdout = strcmp(sink->endpoint.path, "-") == 0;

	const char *problem = attach(sink);

	if (problem && (stat(sink->endpoint.path, &about) != 0 || !S_ISFIFO(about.st_mode)))
		return report_error("%s: %s", sink->endpoint.text, problem);
	if (problem)
		give_up(sink, problem);
	return true;
}

static void close_file(struct sink *sink)
{
	struct file_sink *file = sink->state;

	detach(file);
	free(file->batch.data);
	free(file);
}

static int on_writable(sd_event_source *source, int fd, uint32_t events, void *user)
{
	(void)fd, (void)events;
	((struct file_sink *)user)->blocked = false;
	return sd_event_source_set_enabled(source, SD_EVENT_OFF);
}

/* Polled, since making standard output non-blocking would change it for whoever shares it. */
static bool pipe_has_room(struct sink *sink)
{
	struct file_sink *file = sink->state;

	if (poll(&(struct pollfd){ .fd = file->fd, .events = POLLOUT }, 1, 0) > 0)
		return true;
	file->blocked = true;
	if (file->writable)
		sd_event_source_set_enabled(file->writable, SD_EVENT_ON);
	else
		sd_event_add_io(sink->host->loop, &file->writable, file->fd, EPOLLOUT, on_writable, file);
	return false;
}

static void flush(struct sink *sink)
{
	struct file_sink *file = sink->state;

	while (file->fd >= 0 && file->written < file->batch.len) {
		size_t len = file->batch.len - file->written;

		if (file->blocked || (!file->regular && !pipe_has_room(sink)))
			return;

		ssize_t written = write(file->fd, file->batch.data + file->written,
					file->regular || len < PIPE_BUF ? len : PIPE_BUF);

		if (written >= 0) {
			file->written += (size_t)written;
			health_recover(&sink->health);
		} else if (errno == EAGAIN || errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
			/* What is written so far is sound, so it carries on from here. */
			if (errno != EAGAIN)
				health_fail(&sink->health, "%s; retrying", strerror(errno));
			file->blocked = true;
			return;
		} else {
			give_up(sink, strerror(errno));
		}
	}
	file->batch.len = file->written = 0;
	sink->done = sink->next;
	if (!file->regular)
		sink->safe = sink->done;
}

static bool has_room(struct sink *sink)
{
	struct file_sink *file = sink->state;
	size_t enough = file->regular ? FILE_BATCH_LEN : PIPE_BATCH_LEN;

	if (file->batch.len >= enough)
		flush(sink);
	return file->fd >= 0 && !file->blocked && file->batch.len < enough;
}

static void put(struct sink *sink, const struct message *message)
{
	struct file_sink *file = sink->state;

	file->layout->append(message, &file->batch);
}

static void tick(struct sink *sink, uint64_t now)
{
	struct file_sink *file = sink->state;

	file->blocked = false;
	if (file->fd >= 0 || sink->gone || now < file->retry_at)
		return;

	const char *problem = attach(sink);

	if (problem)
		give_up(sink, problem);
	else
		sink->health.problem[0] = '\0';
}

/* After a failed sync the kernel may have dropped the data, so all that was not safe is written again. */
static void sync_file(struct sink *sink)
{
	struct file_sink *file = sink->state;
	struct stat about;

	if (file->regular && sink->safe.messages != sink->done.messages) {
		if (fstat(file->fd, &about) == 0 && fdatasync(file->fd) == 0)
			sink->safe_len = (uint64_t)about.st_size;
		else
			give_up(sink, strerror(errno));
	}
	sink->safe = sink->done;
}

static void reopen(struct sink *sink)
{
	struct file_sink *file = sink->state;

	if (file->fd < 0 || !file->regular || file->is_stdout)
		return;
	sync_file(sink);
	detach(file);
	sink_rewind(sink, sink->done);
	file->retry_at = 0;
	tick(sink, 0);
}

static bool open_json(struct sink *sink)
{
	return open_file(sink, &layout_json);
}

static bool open_pcap(struct sink *sink)
{
	return open_file(sink, &layout_pcap);
}

#define FILE_SINK(opener)                                                                                              \
	{                                                                                                              \
		.open = (opener), .close = close_file, .has_room = has_room, .put = put, .flush = flush, .tick = tick, \
		.sync = sync_file, .reopen = reopen                                                                    \
	}

const struct sink_type sink_json = FILE_SINK(open_json), sink_pcap = FILE_SINK(open_pcap);
