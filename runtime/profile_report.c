#include "profile_report.h"

// The bytes of the UTF-8 character at `text`, or 0 if it is malformed.
static int character_length(const unsigned char *text) {
    int length = *text < 0x80 ? 1 : *text < 0xc2 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    for (int n = 1; n < length; n++)
        if ((text[n] & 0xc0) != 0x80)
            return 0;
    return *text > 0xf4 ? 0 : length;
}

// Stray bytes, as in a file name, are taken as Latin-1.
static void write_string(FILE *file, const char *key, const char *string) {
    fprintf(file, "\"%s\": \"", key);
    for (const unsigned char *text = (const unsigned char *)(string ? string : ""); *text;) {
        int length = character_length(text);
        if (length == 0 || *text < ' ' || *text == '"' || *text == '\\')
            fprintf(file, "\\u%04x", *text++);
        else
            while (length-- > 0)
                fputc(*text++, file);
    }
    fputc('"', file);
}

static const char *json_truth(bool value) {
    return value ? "true" : "false";
}

// The locale could spoil a %f. A negative value is unknown.
static void write_number(FILE *file, const char *key, double value) {
    long thousandths = (long)(1000 * value + 0.5);
    if (value < 0)
        fprintf(file, ", \"%s\": null", key);
    else
        fprintf(file, ", \"%s\": %ld.%03ld", key, thousandths / 1000, thousandths % 1000);
}

static void write_line(FILE *file, const char *name, int line) {
    fputs(", ", file);
    write_string(file, "file", name);
    fprintf(file, ", \"line\": %d", line);
}

static void open_item(FILE *file, bool is_first, const char *key, const char *value) {
    fputs(is_first ? "\n  {" : ",\n  {", file);
    write_string(file, key, value);
}

static double gigabytes_a_second(const Profile *profile) {
    return profile->bandwidth > 0 ? profile->bandwidth / 1e6 : -1;
}

static const char *direction_of(const TransferRecord *transfer) {
    return transfer->is_upload ? "upload" : "download";
}

static void write_kernels(const Profile *profile, FILE *file) {
    FOR_EACH(KernelRecord *, item, profile->kernels) {
        const KernelRecord *kernel = *item;
        open_item(file, item == profile->kernels.items, "name", kernel->name);
        fprintf(file, ", \"launches\": %ld", kernel->launches);
        write_number(file, "ms", kernel_milliseconds(kernel));
        if (kernel->region) {
            write_line(file, kernel->region->file, kernel->region->line);
            fprintf(file, ", \"least_bytes\": %.0f", kernel->bytes);
            write_number(file, "bandwidth_share", bandwidth_share(profile, kernel));
            fprintf(file, ", \"general_launches\": %ld", kernel->general_launches);
        }
        if (kernel->general) {
            fputs(", ", file);
            write_string(file, "general_reason", kernel->general->reason);
        }
        fputc('}', file);
    }
}

static void write_arrays(const Profile *profile, FILE *file) {
    FOR_EACH(ArrayRecord *, item, profile->arrays) {
        const ArrayRecord *array = *item;
        open_item(file, item == profile->arrays.items, "name", array_name(array));
        fprintf(file, ", \"reordered\": %s, \"uploads\": %ld, \"downloads\": %ld",
                json_truth(array->is_reordered), array->uploads, array->downloads);
        fprintf(file, ", \"puts\": %ld, \"gets\": %ld, \"relayouts\": %ld, \"bytes\": %zu, \"resident\": %s}",
                array->puts, array->gets, array->relayouts, array->bytes, json_truth(!array->is_foreign));
    }
}

static void write_general_forms(const Profile *profile, FILE *file) {
    FOR_EACH(GeneralRecord *, item, profile->generals) {
        const GeneralRecord *general = *item;
        open_item(file, item == profile->generals.items, "region", general->region->text);
        write_line(file, general->region->file, general->region->line);
        fprintf(file, ", \"runs\": %ld, ", general->runs);
        write_string(file, "reason", general->reason);
        fputc('}', file);
    }
}

static void write_transfers(const Profile *profile, FILE *file) {
    int count = 0;
    FOR_EACH(ArrayRecord *, array, profile->arrays)
        FOR_EACH(TransferRecord, transfer, (*array)->transfers) {
            open_item(file, count++ == 0, "array", array_name(*array));
            fprintf(file, ", \"direction\": \"%s\", \"copies\": %ld, \"bytes\": %zu", direction_of(transfer),
                    transfer->copies, transfer->bytes);
            write_number(file, "ms", transfer->milliseconds);
            fprintf(file, ", \"cause\": \"%s\"",
                    transfer->cause.is_region    ? "region"
                    : transfer->cause.is_message ? "mpi"
                                                 : "host");
            write_line(file, transfer->cause.file, transfer->cause.line);
            fputc('}', file);
        }
}

static void write_advice(const Profile *profile, FILE *file) {
    Advice best[MOST_ADVICE];
    for (int n = 0, count = hybridc_advise(profile, best); n < count; n++) {
        open_item(file, n == 0, "text", best[n].text);
        if (best[n].file)
            write_line(file, best[n].file, best[n].line);
        write_number(file, "ms", profile->is_on_gpu ? best[n].gain : -1);
        fputc('}', file);
    }
}

void hybridc_write_profile(const Profile *profile, FILE *file) {
    fprintf(file, "{\"on_gpu\": %s, ", json_truth(profile->is_on_gpu));
    write_string(file, "device", profile->device);
    write_number(file, "copy_gb_per_s", gigabytes_a_second(profile));
    fputs(",\n \"kernels\": [", file);
    write_kernels(profile, file);
    fputs("],\n \"arrays\": [", file);
    write_arrays(profile, file);
    fputs("],\n \"general_forms\": [", file);
    write_general_forms(profile, file);
    fputs("],\n \"transfers\": [", file);
    write_transfers(profile, file);
    fputs("],\n \"advice\": [", file);
    write_advice(profile, file);
    fputs("]}\n", file);
}

static void print_kernels(const Profile *profile) {
    bool has_bytes = profile->kernels.count > 0 && profile->kernels.items[0]->region;
    fprintf(stderr, "%-32s %10s %12s %14s%s%s\n", "kernel", "launches", "ms", "ms per launch",
            has_bytes ? "  least MB per launch" : "", profile->bandwidth > 0 ? "  of bandwidth" : "");
    FOR_EACH(KernelRecord *, item, profile->kernels) {
        const KernelRecord *kernel = *item;
        double launches = (double)kernel->launches;
        fprintf(stderr, "%-32s %10ld %12.3f %14.4f", kernel->name, kernel->launches,
                kernel_milliseconds(kernel), kernel_milliseconds(kernel) / launches);
        if (has_bytes)
            fprintf(stderr, " %20.4f", kernel->bytes / launches / 1e6);
        if (bandwidth_share(profile, kernel) >= 0)
            fprintf(stderr, " %12.0f%%", 100 * bandwidth_share(profile, kernel));
        fputc('\n', stderr);
    }
}

static void print_arrays(const Profile *profile) {
    if (profile->arrays.count > 0)
        fprintf(stderr, "%-24s %12s %9s %8s %9s %8s %8s %9s\n", "array", "bytes", "reordered", "uploads",
                "downloads", "puts", "gets", "relayouts");
    FOR_EACH(ArrayRecord *, item, profile->arrays) {
        const ArrayRecord *array = *item;
        fprintf(stderr, "%-24s %12zu %9s %8ld %9ld %8ld %8ld %9ld\n", array_name(array), array->bytes,
                array->is_reordered ? "yes" : "no", array->uploads, array->downloads, array->puts,
                array->gets, array->relayouts);
    }
    FOR_EACH(ArrayRecord *, array, profile->arrays)
        if ((*array)->is_foreign && (*array)->uploads > 1)
            fprintf(stderr, "'%s' is copied for each region, since its allocation was not translated\n",
                    array_name(*array));
}

static void print_general_forms(const Profile *profile) {
    FOR_EACH(GeneralRecord *, item, profile->generals) {
        const GeneralRecord *general = *item;
        fprintf(stderr, "%s:%d: %s ran its general form %ld time%s: %s\n", general->region->file,
                general->region->line, general->region->text, general->runs, general->runs == 1 ? "" : "s",
                general->reason);
    }
}

static void print_transfers(const Profile *profile) {
    int count = 0;
    FOR_EACH(ArrayRecord *, array, profile->arrays)
        FOR_EACH(TransferRecord, transfer, (*array)->transfers) {
            if (count++ == 0)
                fprintf(stderr, "%-33s %8s %14s %10s  %s\n", "transfer", "copies", "bytes", "ms", "cause");
            fprintf(stderr, "%-8s %-24s %8ld %14zu %10.3f  %s at %s:%d\n", direction_of(transfer),
                    array_name(*array), transfer->copies, transfer->bytes, transfer->milliseconds,
                    transfer->cause.is_region    ? "region"
                    : transfer->cause.is_message ? "MPI"
                                                 : "host code",
                    transfer->cause.file, transfer->cause.line);
        }
}

static void print_advice(const Profile *profile) {
    Advice best[MOST_ADVICE];
    int count = hybridc_advise(profile, best);
    fputs(count > 0 ? "most worth mending\n" : "nothing seems worth mending\n", stderr);
    for (int n = 0; n < count; n++) {
        fprintf(stderr, "%d. ", n + 1);
        if (best[n].file)
            fprintf(stderr, "%s:%d: ", best[n].file, best[n].line);
        fputs(best[n].text, stderr);
        if (profile->is_on_gpu)
            fprintf(stderr, " (up to %.1f ms)", best[n].gain);
        fputc('\n', stderr);
    }
}

void hybridc_print_profile(const Profile *profile) {
    fflush(stdout);
    hybridc_start_report("profile");
    fprintf(stderr, ", on %s", profile->device);
    if (profile->bandwidth > 0)
        fprintf(stderr, ", which copies %.0f GB/s", gigabytes_a_second(profile));
    fputc('\n', stderr);
    print_kernels(profile);
    print_arrays(profile);
    print_general_forms(profile);
    print_transfers(profile);
    print_advice(profile);
    fflush(stderr);
}
