#include "model/mallet.h"

/* The contact laws of felt (Rhaouti, Chaigne and Joly 1999), rubber and wood (Chaigne and Doutaut
 * 1997) and the hammer (Chaigne and Askenfelt 1994) are quoted second-hand; the rest are estimates.
 * Name, help; mass, stiffness, exponent, friction, loss, radius. */
#define MALLETS(X)                                                                                 \
    X("felt", "A timpani stick.", 0.028, 1.6e8, 2.54, 0.5, 0.1, 0.012)                             \
    X("yarn", "A wound marimba mallet.", 0.03, 3e9, 2.3, 0.5, 0.1, 0.008)                          \
    X("rubber", "A medium rubber ball.", 0.025, 3.7e7, 1.5, 0.8, 0.1, 0.006)                       \
    X("plastic", "A hard xylophone mallet.", 0.02, 4e8, 1.5, 0.3, 0.03, 0.004)                     \
    X("wood", "A boxwood ball.", 0.025, 1.3e9, 1.5, 0.3, 0.03, 0.004)                              \
    X("stick", "A drumstick's tip.", 0.02, 1.4e8, 1.5, 0.3, 0.03, 0.003)                           \
    X("metal", "A small brass beater.", 0.02, 6e9, 1.5, 0.2, 0.01, 0.002)                          \
    X("hammer", "A piano hammer at middle C.", 0.00297, 4.5e9, 2.5, 0.3, 0.1, 0.005)

#define NAME(name, help, ...) {name, NULL, help},
#define CONSTANTS(name, help, ...) {BS_UNSET, __VA_ARGS__, NAN},

const Choice bs_mallet_names[] = {MALLETS(NAME){0}};
static const Mallet mallets[] = {MALLETS(CONSTANTS)};
static const Mallet unnamed = {BS_UNSET, NAN, NAN, 1.5, 0.0, 0.0, 0.005, NAN};

const Param bs_mallet_params[] = {
    {BS_KEY(Mallet, name, BS_CHOICE), .choices = bs_mallet_names,
     .help = "Supplies the values left out."},
    {BS_QUANTITY(Mallet, mass, BS_KILOGRAM, 1e-7, 1e4), .help = "The head's effective mass."},
    {BS_QUANTITY(Mallet, stiffness, BS_PLAIN, 1, 1e18),
     .help = "K, in N/m^exponent: the force is K * indentation^exponent."},
    {BS_QUANTITY(Mallet, exponent, BS_PLAIN, 1, 5),
     .help = "1.5 for a hard ball, 2 to 3 for felt; 1.5 without a name."},
    {BS_QUANTITY(Mallet, friction, BS_PLAIN, 0, 10),
     .help = "Coulomb's coefficient; 0 without a name."},
    {BS_QUANTITY(Mallet, loss, BS_SECOND_PER_METRE, 0, 100),
     .help = "The force grows by this times the rate of indentation; 0 without a name."},
    {BS_QUANTITY(Mallet, radius, BS_METRE, 0, 10),
     .help = "Of the contact patch; 5 mm without a name."},
    {BS_QUANTITY(Mallet, reach, BS_METRE, 1e-6, 1e3),
     .help = "It is off the body once it has slid this far; no limit if left out."},
    {0},
};

Mallet bs_mallet_named(size_t index)
{
    Mallet mallet = mallets[index];
    mallet.name = (int)index;
    return mallet;
}

bool bs_mallet_complete(Mallet *mallet, const char *usual, Error *error)
{
    if (mallet->name == BS_UNSET && isnan(mallet->stiffness) && isnan(mallet->exponent)) {
        mallet->name = bs_choice_index(bs_mallet_names, usual);
    }
    const Mallet *known = mallet->name == BS_UNSET ? &unnamed : &mallets[mallet->name];
    bs_default(&mallet->mass, known->mass);
    bs_default(&mallet->stiffness, known->stiffness);
    bs_default(&mallet->exponent, known->exponent);
    bs_default(&mallet->friction, known->friction);
    bs_default(&mallet->loss, known->loss);
    bs_default(&mallet->radius, known->radius);
    if (isnan(mallet->mass) || isnan(mallet->stiffness)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "mallet.%s is missing; give mass and stiffness, or a name such as felt",
                       isnan(mallet->mass) ? "mass" : "stiffness");
    }
    return true;
}

double bs_mallet_depth(const Mallet *mallet, double speed)
{
    const double power = mallet->exponent + 1.0;
    return pow(power * mallet->mass * speed * speed / (2.0 * mallet->stiffness), 1.0 / power);
}

/* Twice the integral of d(depth) / velocity, which is a beta function. */
double bs_mallet_contact_time(const Mallet *mallet, double speed)
{
    const double inverse = 1.0 / (mallet->exponent + 1.0);
    const double shape = sqrt(M_PI) * tgamma(1.0 + inverse) / tgamma(0.5 + inverse);
    return 2.0 * shape * bs_mallet_depth(mallet, speed) / speed;
}
