/* Plays a score's actions on an engine: starts each at its time, and steps those in play. */
#ifndef BS_SOLVER_PLAYERS_H
#define BS_SOLVER_PLAYERS_H

#include "audio/track.h"
#include "solver/bow.h"
#include "solver/mute.h"
#include "solver/pulse.h"
#include "solver/scraper.h"
#include "solver/striker.h"

typedef union {
    Interaction base;
    Striker striker;
    Pulse pulse;
    Mute mute;
    Bow bow;
    Scraper scraper;
} Player;

/* The players' terms of the ledger. */
typedef struct {
    double energy, heat, work; /* J */
    double contact_force;      /* N, the largest since the last audit */
} PlayersAudit;

typedef struct {
    const Score *score;
    size_t next;     /* the first action not yet started */
    Player *playing; /* in the order they started */
    size_t count;
    PlayersAudit past; /* of those that are done, and of jumps */
    StrikeResult *results;
} Players;

/* On failure the arena is marked. */
Players bs_players_create(const Score *score, Arena *arena);

/* The tick at which an action starts. */
size_t bs_action_tick(const Score *score, const Action *action);

/* Starts what is due by this tick. */
void bs_players_cue(Players *players, Engine *engine, size_t tick);

/* Takes the engine through one tick, feeding the mallets' summed force to `mallets`, if any.
 * The two audits, both NULL or neither, are taken at its first step. */
void bs_players_tick(Players *players, Engine *engine, size_t tick, Track *mallets,
                     EngineAudit *engine_audit, PlayersAudit *audit);

/* Introduces those in play to an engine that has just taken over. */
void bs_players_rejoin(Players *players, const Engine *engine);

/* Whether anything is pushing on the body. */
bool bs_players_pressing(const Players *players);

/* Where each strike's mallet is, by its number; NAN while it is out of play. */
void bs_players_locate(const Players *players, Vec3 *positions);

#endif
