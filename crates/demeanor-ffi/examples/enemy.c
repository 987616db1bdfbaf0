// Runs charts/enemy.yaml, whose path is the argument, while the player walks up to the enemy.

#include <stdio.h>
#include <stdlib.h>

#include "demeanor.h"

static void must(DmStatus status) {
    if (status != DM_STATUS_OK) {
        fprintf(stderr, "%s\n", dm_error());
        exit(1);
    }
}

int main(int count, char **arguments) {
    size_t chart, enemy;
    must(dm_chart_load(count > 1 ? arguments[1] : "charts/enemy.yaml", &chart));
    must(dm_machine_new(chart, 0, &enemy));

    for (int frame = 0; frame < 120; frame++) {
        must(dm_set(enemy, 0, "dist", 15.0 - 0.15 * frame));
        must(dm_tick(enemy, 1.0 / 60.0));

        const DmOutput *outputs;
        size_t length;
        must(dm_outputs(enemy, &outputs, &length));
        for (size_t at = 0; at < length; at++) {
            if (outputs[at].verb == DM_VERB_ENTER || outputs[at].verb == DM_VERB_ACTION) {
                printf("%.2f %s\n", outputs[at].time, outputs[at].name);
            }
        }
    }
    must(dm_free(enemy));
    must(dm_free(chart));
    return 0;
}
