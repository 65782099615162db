#include "output/late_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/output.h"
#include "common/report.h"

bool late_file_open(struct late_file *late)
{
	if (!late->path)
		return true;
	if (late->first && output_is_of_another_kind(late->path, &late->first, 1))
		return report_error("%s exists and is not %s, so it was left alone; name another file", late->path,
				    late->first == JSON_FIRST ? "a saved run" : "a web page");

	int fd = strcmp(late->path, "-") == 0 ? dup(STDOUT_FILENO)
					      : open(late->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

	late->file = fd < 0 ? NULL : fdopen(fd, "w");
	return late->file || report_error("cannot write %s: %s", late->path, strerror(errno));
}

bool late_files_clash(const struct late_file *a, const struct late_file *b)
{
	struct stat x, y;

	return a->file && b->file && fstat(fileno(a->file), &x) == 0 && fstat(fileno(b->file), &y) == 0 &&
	       !S_ISCHR(x.st_mode) && same_file(&x, &y);
}

bool late_file_close(struct late_file *late)
{
	struct stat status;

	if (!late->file)
		return true;
	bool ok = fflush(late->file) == 0 && !ferror(late->file);

	if (ok && strcmp(late->path, "-") != 0 && fstat(fileno(late->file), &status) == 0 && S_ISREG(status.st_mode)) {
		off_t written = ftello(late->file);

		if (written > 0)
			ok = ftruncate(fileno(late->file), written) == 0;
		else if (status.st_size == 0)
			unlink(late->path);
	}
	ok &= fclose(late->file) == 0;
	late->file = NULL;
	return ok || report_error("cannot write %s: %s", late->path, strerror(errno));
}
