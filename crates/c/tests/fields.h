// Reads the corpus in standard C, since Windows has no getline or strsep.

#include <stdio.h>
#include <string.h>

// The next line of standard input, valid until the next call; or NULL.
static char *next_line(void) {
  static char line[1 << 20];
  return fgets(line, sizeof line, stdin);
}

// Cuts off the text up to one of `ends`. After the last field, `rest` is NULL.
static char *next_field(char **rest, const char *ends) {
  char *field = *rest, *end = field ? strpbrk(field, ends) : NULL;
  if (end) *end = 0;
  *rest = end ? end + 1 : NULL;
  return field;
}
