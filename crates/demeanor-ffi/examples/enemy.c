// Runs charts/enemy.yaml, whose path is the argument, while the player walks up to the enemy.

#include <stdio.h>
#include <stdlib.h>

#include "demeanor.h"

enum { ROOM = 16 };

static void must(DmStatus status) {
    if (status != DM_STATUS_OK) {
        fprintf(stderr, "%s\n", dm_error());
        exit(1);
    }
}

int main(int count, char **arguments) {
    DmHandle chart, enemy;
    must(dm_chart_load(count > 1 ? arguments[1] : "charts/enemy.yaml", &chart));
    must(dm_machine_new(chart, dm_fresh_seed(), &enemy));

    for (int frame = 0; frame < 120; frame++) {
        must(dm_set(enemy, 0, "dist", 15.0 - 0.15 * frame));
        must(dm_tick(enemy, 1.0 / 60.0));

        // A length past the room would leave the list unread, for another call with a larger array.
        DmHappening list[ROOM];
        size_t length;
        must(dm_happenings(enemy, list, ROOM, &length));
        for (size_t at = 0; at < length && at < ROOM; at++) {
            if (list[at].what == DM_WHAT_ENTERED || list[at].what == DM_WHAT_ACTION) {
                printf("%.2f %s\n", list[at].time, list[at].name);
            }
        }
    }
    must(dm_stop(enemy));
must(dm_free(enemy));
    must(dm_free(chart));
    return 0;
}
