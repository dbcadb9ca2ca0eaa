#include "cli/summary.h"

#include "cli/preset_options.h"

static double duration_of(const Render *render)
{
    return (double)render->take->frames / render->take->sample_rate;
}

static void print_engines(const Relay *relay)
{
    printf("  engine     %s", bs_engine_names[relay->first].name);
    for (size_t h = 0; h < relay->handover_count && h < 3; h++) {
        printf(", %s from %.3g s", bs_engine_names[relay->handovers[h].to].name,
               relay->handovers[h].time);
    }
    printf("%s", relay->handover_count > 3 ? ", and so on" : "");
    if (relay->method->cache->found) {
        printf("; %zu modes", relay->method->cache->modes.count);
    }
    printf("\n");
}

static void write_engines(JsonWriter *json, const Relay *relay)
{
    const EngineChoice engine = relay->handover_count > 0 ? BS_ENGINE_AUTO : relay->first;
    bs_json_write_string(json, "engine", bs_engine_names[engine].name);
    bs_json_write_count(json, "modes",
                        relay->method->cache->found ? relay->method->cache->modes.count : 0);
    bs_json_begin_array(json, "handovers");
    for (const Handover *at = relay->handovers; at < relay->handovers + relay->handover_count;
         at++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "time", at->time);
        bs_json_write_string(json, "to", bs_engine_names[at->to].name);
        bs_json_write_number(json, "dropped", at->dropped);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

void bs_summary_print(const Scene *scene, const OutputPaths *paths, const Render *render,
                      double wall_seconds)
{
    const Ledger *ledger = bs_simulation_ledger(render->simulation);
    const size_t channels = render->take->channels;
    printf("%s: %.4g s, %zu channel%s at %u Hz, gain %+.1f dB, rendered in %.3g s\n", paths->audio,
           duration_of(render), channels, channels == 1 ? "" : "s", scene->sample_rate,
           render->gain_db, wall_seconds);
    bs_cli_print_scene(scene, &render->method);
    print_engines(bs_simulation_relay(render->simulation));
    const StrikeResult *strike = bs_simulation_strikes(render->simulation);
    if (scene->score.strike_count > 0 && !isnan(strike->contact_time)) {
        printf("  %-9s  contact for %.3g ms, peak force %.3g N\n",
               scene->score.strike_count > 1 ? "strike 1" : "strike", 1e3 * strike->contact_time,
               strike->peak_force);
    }
    printf("  energy     peak %.3g J, balanced to %.1e of that; stretch at most %.2g%%\n",
           ledger->peak_energy, bs_ledger_error(ledger),
           100.0 * ledger->most_stretched.max_stretch);
    if (paths->trace) {
        printf("  trace      %s\n", paths->trace);
    }
    if (paths->page) {
        printf("  page       %s\n", paths->page);
    }
}

static void write_strikes(JsonWriter *json, const StrikeResult *strikes, size_t count)
{
    bs_json_begin_array(json, "strikes");
    for (const StrikeResult *strike = strikes; strike < strikes + count; strike++) {
        const Vec3 exit = strike->exit_velocity;
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "contact_time", strike->contact_time);
        bs_json_write_number(json, "peak_force", strike->peak_force);
        bs_json_write_numbers(json, "exit_velocity", (double[]){exit.x, exit.y, exit.z}, 3);
        bs_json_write_count(json, "contacts", strike->contacts);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

void bs_summary_write(const Scene *scene, const OutputPaths *paths, const Render *render,
                      double wall_seconds)
{
    const Ledger *ledger = bs_simulation_ledger(render->simulation);
    JsonWriter json = {.stream = stdout};
    bs_json_begin_object(&json, NULL);
    bs_json_write_string(&json, "audio", paths->audio);
    bs_json_write_string(&json, "trace", paths->trace);
    bs_json_write_string(&json, "page", paths->page);
    bs_cli_write_scene(&json, scene, &render->method);
    write_engines(&json, bs_simulation_relay(render->simulation));
    bs_json_write_number(&json, "duration", duration_of(render));
    bs_json_write_number(&json, "wall_seconds", wall_seconds);
    bs_json_write_number(&json, "gain_db", render->gain_db);
    bs_json_write_number(&json, "peak_energy", ledger->peak_energy);
    bs_json_write_number(&json, "balance_error", bs_ledger_error(ledger));
    bs_json_write_number(&json, "max_stretch", ledger->most_stretched.max_stretch);
    write_strikes(&json, bs_simulation_strikes(render->simulation), scene->score.strike_count);
    bs_cli_write_warnings(&json, &scene->warnings);
    bs_json_end_object(&json);
}
