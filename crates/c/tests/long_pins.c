// Runs corpus/pinned-long.tsv, from standard input.

#include "fairdraw.h"
#include "fields.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) assert((call) == FD_STATUS_OK)
enum { MOST_ROLLS = 16 };

static uint32_t hash;

static void add(uint32_t value) { hash = (hash ^ value) * 16777619u; }

static void run_step(FdRandomizer *player, const char *step) {
  char name[32];
  long number;
  if (sscanf(step, "draw %ld", &number) == 1) {
    for (uint32_t item; number > 0; number--) {
      OK(fd_draw(player, &item));
      add(item);
    }
  } else if (sscanf(step, "roll %31s %ld", name, &number) == 2) {
    for (; number > 0; number--) {
      FdRoll rolls[MOST_ROLLS];
      size_t count;
      OK(fd_roll(player, name, rolls, MOST_ROLLS, &count));
      for (size_t i = 0; i < count; i++) {
        add(rolls[i].item);
        add((uint32_t)rolls[i].quantity);
      }
    }
  } else if (sscanf(step, "set %31s %ld", name, &number) == 2) {
    OK(fd_set_input(player, name, number));
  } else if (sscanf(step, "exclude %31s", name) == 1) {
    OK(fd_set_excluded(player, name, true));
  } else if (sscanf(step, "allow %31s", name) == 1) {
    OK(fd_set_excluded(player, name, false));
  } else {
    assert(strcmp(step, "reload") == 0);
    char *save;
    OK(fd_save(player, &save));
    OK(fd_load(player, save, NULL));
    fd_string_free(save);
  }
}

static void run_row(char *line) {
  char *field[5];
  for (int i = 0; i < 5; i++) field[i] = next_field(&line, "\t\n");
  FdSpec *spec;
  FdRandomizer *player;
  OK(fd_spec_parse(field[1], &spec));
  OK(fd_randomizer_new(spec, strtoull(field[2], NULL, 10), NULL, &player));
  hash = 2166136261u;
  while (field[3]) run_step(player, next_field(&field[3], ";"));
  assert(hash == strtoul(field[4], NULL, 10));
  fd_randomizer_free(player);
  fd_spec_free(spec);
}

int main(void) {
  assert(fd_abi_version() == FD_ABI_VERSION);
  int rows = 0;
  for (char *line; (line = next_line());) {
    if (rows++ > 0) run_row(line);
  }
  assert(rows > 50);
  printf("C: %d passed, 0 failed\n", rows - 1);
  return 0;
}
