// Draws, a drop, a save and a level. docs/c.md says how to build it.

#include "fairdraw.h"
#include <stdio.h>
#include <stdlib.h>

static const char *SPEC =
    "kind = 'bag'\n"
    "items = { mole = 4, bomb = 1 }\n"
    "inputs.luck = { default = 0, min = 0, max = 50 }\n"
    "drops.boss = { rolls = { gear = 3, gold = 1 }, quantities.gold = [50, 120] }\n"
    "tables.gear = { kind = 'weighted', items = { junk = 90, sword.weight = '10 + luck' } }\n"
    "spawner = { slots = 6, tick_ms = 500, lifetime = 4, scores = { mole = 100, bomb = -500 } }\n";

static void must(FdStatus status) {
  if (status != FD_STATUS_OK) {
    fprintf(stderr, "%s\n", fd_error());
    exit(1);
  }
}

static const char *name_of(const FdSpec *spec, uint32_t item) {
  const char *name;
  must(fd_spec_item(spec, item, &name));
  return name;
}

int main(void) {
  FdSpec *spec;
  FdRandomizer *player;
  must(fd_spec_parse(SPEC, &spec));
  must(fd_randomizer_new(spec, 42, "player", &player));

  uint32_t item;
  must(fd_draw(player, &item));
  printf("drew %s\n", name_of(spec, item));

  FdRoll rolls[4];
  size_t count;
  must(fd_set_input(player, "luck", 20));
  must(fd_roll(player, "boss", rolls, 4, &count));
  for (size_t i = 0; i < count; i++) {
    printf("dropped %llu %s\n", (unsigned long long)rolls[i].quantity, name_of(spec, rolls[i].item));
  }

  char *save;
  must(fd_save(player, &save));
  must(fd_load(player, save, NULL));
  fd_string_free(save);

  FdSpawner *game;
  FdLevel level;
  FdEvent event;
  must(fd_spawner_new(spec, 42, NULL, &game));
  must(fd_spawner_start(game));
  do {
    must(fd_spawner_advance(game, 16666667));
    while (must(fd_spawner_next_event(game, &event)), event.kind != FD_EVENT_KIND_NONE) {
      if (event.kind == FD_EVENT_KIND_SPAWN && event.score > 0) must(fd_spawner_hit(game, event.slot));
    }
    must(fd_spawner_level(game, &level));
  } while (level.status != FD_LEVEL_STATUS_OVER);
  printf("scored %lld\n", (long long)level.score);

  fd_spawner_free(game);
  fd_randomizer_free(player);
  fd_spec_free(spec);
  return 0;
}
