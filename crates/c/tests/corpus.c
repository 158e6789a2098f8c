// Runs corpus/pinned.tsv, from standard input, and then some bad arguments.

#include "fairdraw.h"
#include "fields.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) assert((call) == FD_STATUS_OK)
enum { DRAWS = 40 };

static void expect(const FdSpec *spec, const uint32_t *items, char *names) {
  for (int i = 0; i < DRAWS; i++) {
    const char *name;
    OK(fd_spec_item(spec, items[i], &name));
    assert(strcmp(name, next_field(&names, ",")) == 0);
  }
}

static void run_row(char *line) {
  char *field[6];
  for (int i = 0; i < 6; i++) field[i] = next_field(&line, "\t\n");
  FdSpec *spec;
  FdRandomizer *player, *other;
  uint32_t items[DRAWS];
  char *save, *changes;
  OK(fd_spec_parse(field[0], &spec));
  OK(fd_randomizer_new(spec, strtoull(field[1], NULL, 10), *field[2] ? field[2] : NULL, &player));
  OK(fd_peek(player, items, DRAWS));
  for (int i = 0; i < DRAWS; i++) OK(fd_draw(player, &items[i]));
  expect(spec, items, field[3]);
  OK(fd_save(player, &save));
  assert(strcmp(save, field[4]) == 0);

  OK(fd_randomizer_new(spec, 0, NULL, &other));
  OK(fd_load(other, field[4], &changes));
  assert(*changes == 0);
  OK(fd_fill(other, items, DRAWS));
  expect(spec, items, field[5]);
  fd_spec_free(spec);
  fd_randomizer_free(player);
  fd_randomizer_free(other);
  fd_string_free(save);
  fd_string_free(changes);
}

static void bad_arguments(void) {
  FdSpec *spec = NULL;
  FdRandomizer *player;
  FdSpawner *game;
  uint32_t item;
  double odds[7];
  int64_t drawn;
  assert(fd_spec_parse(NULL, &spec) == FD_STATUS_BAD_ARGUMENT && strstr(fd_error(), "`source` is null"));
  assert(fd_spec_parse("\xff", &spec) == FD_STATUS_BAD_ARGUMENT && strstr(fd_error(), "UTF-8"));
  assert(fd_spec_parse("kind = 'bag'\nitmes = 1", &spec) == FD_STATUS_BAD_INPUT && fd_error_line() == 2);
  assert(spec == NULL && fd_draw(NULL, &item) == FD_STATUS_BAD_ARGUMENT);
  OK(fd_spec_parse("7-bag", &spec));
  OK(fd_randomizer_new(spec, 1, NULL, &player));
  assert(fd_spawner_new(spec, 1, NULL, &game) == FD_STATUS_BAD_INPUT);
  fd_spec_free(spec);
  assert(fd_draw(player, NULL) == FD_STATUS_BAD_ARGUMENT && fd_fill(player, NULL, 1) == FD_STATUS_BAD_ARGUMENT);
  assert(fd_odds(player, odds, 6) == FD_STATUS_BAD_ARGUMENT && fd_load(player, "{", NULL) == FD_STATUS_BAD_INPUT);
  assert(fd_set_input(player, "luck", 1) == FD_STATUS_BAD_INPUT);
  OK(fd_set_counter(player, "main", "I", 1));
  OK(fd_set_excluded(player, "J", true));
  OK(fd_counter(player, "main", "I", &drawn));
  OK(fd_odds(player, odds, 7));
  assert(drawn == 1 && odds[0] == 0 && odds[1] == 0 && odds[2] == 0.2);
  OK(fd_reset(player));
  fd_randomizer_free(player);
  fd_randomizer_free(NULL);
}

static void changes_as_data(void) {
  FdSpec *before, *after;
  FdRandomizer *player, *patched;
  FdChange change;
  char *save;
  OK(fd_spec_parse("kind = 'bag'\nitems = ['a', 'b', 'c']", &before));
  OK(fd_spec_parse("kind = 'bag'\nitems = ['a', 'b']", &after));
  OK(fd_randomizer_new(before, 1, NULL, &player));
  OK(fd_randomizer_new(after, 1, NULL, &patched));
  OK(fd_set_counter(player, "main", "c", 1));
  OK(fd_save(player, &save));
  OK(fd_load(patched, save, NULL));
  OK(fd_change(1, &change));
  assert(fd_change_count() == 2 && change.lost == 1 && strcmp(change.kind, "removed") == 0);
  assert(strcmp(change.name, "c") == 0 && fd_change(2, &change) == FD_STATUS_BAD_ARGUMENT);
  fd_string_free(save);
  fd_randomizer_free(player);
  fd_randomizer_free(patched);
  fd_spec_free(before);
  fd_spec_free(after);
}

static char *read_file(const char *path) {
  enum { CAPACITY = 1 << 16 };
  char *text = calloc(CAPACITY, 1);
  FILE *file = fopen(path, "r");
  assert(text && file && fread(text, 1, CAPACITY - 1, file) > 0 && feof(file));
  fclose(file);
  return text;
}

static void expect_next(const FdSpec *spec, uint32_t item, char **pinned) {
  const char *name;
  OK(fd_spec_item(spec, item, &name));
  assert(strcmp(name, next_field(pinned, ",\n")) == 0);
}

static void pinned_setup(void) {
  char *source = read_file("corpus/setup.toml"), *text = read_file("corpus/setup.txt"), *pinned = text;
  FdSpec *spec;
  FdSetup *setup;
  FdRandomizer *player;
  FdSpawner *game;
  OK(fd_spec_parse(source, &spec));
  OK(fd_setup_new(7, &setup));
  OK(fd_setup_stream(setup, "players"));
  OK(fd_setup_numbered(setup, 42));
  OK(fd_setup_input(setup, "luck", 5));
  OK(fd_setup_exclude(setup, "junk"));

  OK(fd_randomizer_from(spec, setup, &player));
  for (uint32_t item, draws = 0; draws < 25; draws++) {
    OK(fd_draw(player, &item));
    expect_next(spec, item, &pinned);
  }
  const FdCounter *counters;
  size_t count;
  OK(fd_counters(player, &counters, &count));
  for (size_t i = 0; i < count; i++) {
    char line[64];
    snprintf(line, sizeof line, "%s.%s=%d", counters[i].table, counters[i].name, (int)counters[i].value);
    assert(strcmp(line, next_field(&pinned, ",\n")) == 0);
  }
  FdEvent event;
  OK(fd_spawner_from(spec, setup, &game));
  OK(fd_spawner_start(game));
  OK(fd_spawner_advance(game, 1000000000));
  while (fd_spawner_next_event(game, &event) == FD_STATUS_OK && event.kind == FD_EVENT_KIND_SPAWN) {
    expect_next(spec, event.item, &pinned);
  }
  assert(*pinned == 0);

  assert(fd_load(player, "{", NULL) == FD_STATUS_BAD_INPUT && strcmp(fd_error_kind(), "save") == 0);
  OK(fd_setup_input(setup, "luck", 99));
  assert(fd_randomizer_from(spec, setup, &player) == FD_STATUS_BAD_INPUT && strcmp(fd_error_kind(), "input") == 0);
  fd_spawner_free(game);
  fd_randomizer_free(player);
  fd_setup_free(setup);
  fd_spec_free(spec);
  free(source);
  free(text);
}

static void includes_and_labels(void) {
  FdSpec *loaded, *whole;
  char *text, *label;
  OK(fd_spec_load("corpus/chest.toml", &loaded));
  OK(fd_spec_text(loaded, &text));
  OK(fd_spec_parse(text, &whole));
  OK(fd_spec_label(whole, "helm", &label));
  assert(strcmp(label, "Iron helm") == 0 && fd_spec_item_count(whole) == 3);
  fd_string_free(text);
  fd_string_free(label);
  fd_spec_free(loaded);
  fd_spec_free(whole);
  assert(fd_spec_load("corpus/missing.toml", &loaded) != FD_STATUS_OK && strstr(fd_error(), "missing.toml"));
}

int main(void) {
  int rows = 0;
  for (char *line; (line = next_line());) {
    if (rows++ > 0) run_row(line);
  }
  bad_arguments();
  changes_as_data();
  pinned_setup();
  includes_and_labels();
  assert(rows > 20);
  printf("C: %d passed, 0 failed\n", rows);
  return 0;
}
