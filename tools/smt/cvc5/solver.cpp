/* Running commands through cvc5's API. Each case, and each reset, has a new solver. */
#include "cvc5/api.h"

#include <algorithm>
#include <memory>

using namespace cvc5;

namespace {

/* What has been declared and named, with the level of each. */
struct entry {
    size_t level;
    Sort sort;
    Term term;
    std::string name; /* of an assertion */
};

struct conversation {
    Solver solver; /* first, so that it outlives the rest */
    smt_cvc5_objects objects{solver};
    std::vector<entry> entries;
    size_t level = 0;
};

struct cvc5_solver : smt_solver {
    std::unique_ptr<conversation> current;
    std::string text; /* of the last reply */
};

void forget_from(conversation &talk, size_t level) {
    while (!talk.entries.empty() && talk.entries.back().level >= level)
        talk.entries.pop_back();
}

std::string model_of(const conversation &talk) {
    std::vector<Sort> sorts;
    std::vector<Term> symbols;
    for (const entry &known : talk.entries) {
        if (known.sort.isUninterpretedSort()) sorts.push_back(known.sort);
        if (!known.term.isNull() && known.name.empty()) symbols.push_back(known.term);
    }
    return talk.solver.getModel(sorts, symbols);
}

std::string core_of(const conversation &talk) {
    std::vector<Term> core = talk.solver.getUnsatCore();
    std::string names;
    for (const entry &known : talk.entries)
        if (!known.name.empty() && std::find(core.begin(), core.end(), known.term) != core.end())
            names += known.name + " ";
    return names;
}

void declare(conversation &talk, const smt_symbol *symbol) {
    Term made = talk.objects.symbol_of(symbol);
    if (!symbol->body) talk.entries.push_back({talk.level, {}, made, {}});
}

smt_outcome outcome_of(const Result &result) {
    return result.isSat() ? SMT_SAT : result.isUnsat() ? SMT_UNSAT : SMT_UNKNOWN;
}

smt_outcome outcome_of(const Term &value) {
    return !value.isBooleanValue() ? SMT_DONE : value.getBooleanValue() ? SMT_TRUE : SMT_FALSE;
}

smt_outcome perform(conversation &talk, const smt_command *command, std::string &text) {
    Solver &solver = talk.solver;
    std::vector<Term> terms;
    for (size_t i = 0; command->terms && i < command->count; i++)
        terms.push_back(talk.objects.term_of(command->terms[i]));
    switch (command->verb) {
    case SMT_SET_OPTION: solver.setOption(command->name, command->value); break;
    case SMT_SET_LOGIC: solver.setLogic(command->name); break;
    case SMT_DECLARE_SORT:
        talk.entries.push_back({talk.level, talk.objects.sort_of(command->sort), {}, {}});
        break;
    case SMT_DECLARE_SYMBOL: declare(talk, command->symbol); break;
    case SMT_ASSERT:
        solver.assertFormula(terms[0]);
        if (command->name) talk.entries.push_back({talk.level, {}, terms[0], command->name});
        break;
    case SMT_CHECK:
        return outcome_of(terms.empty() ? solver.checkSat() : solver.checkSatAssuming(terms));
    case SMT_GET_REASON: text = solver.getInfo("reason-unknown"); break;
    case SMT_GET_VALUE: return outcome_of(solver.getValue(terms[0]));
    case SMT_GET_MODEL: text = model_of(talk); break;
    case SMT_GET_CORE: text = core_of(talk); break;
    case SMT_GET_ASSUMPTIONS:
        for (const Term &literal : solver.getUnsatAssumptions())
            text += literal.toString() + " ";
        break;
    case SMT_PUSH:
        solver.push(static_cast<uint32_t>(command->count));
        talk.level += command->count;
        break;
    case SMT_POP:
        solver.pop(static_cast<uint32_t>(command->count));
        forget_from(talk, (talk.level -= command->count) + 1);
        break;
    case SMT_RESET_ASSERTIONS:
        solver.resetAssertions();
        forget_from(talk, talk.level = 0);
        break;
    default: break;
    }
    return SMT_DONE;
}

smt_reply run(smt_solver *base, const smt_command *command) {
    auto *self = static_cast<cvc5_solver *>(base);
    smt_outcome outcome = SMT_ERROR;
    self->text.clear();
    try {
        if (command->verb == SMT_RESET) {
            self->current.reset();
            return {SMT_DONE, ""};
        }
        if (!self->current) self->current = std::make_unique<conversation>();
        outcome = perform(*self->current, command, self->text);
    } catch (const CVC5ApiUnsupportedException &error) {
        self->text = "unsupported: " + error.getMessage();
    } catch (const std::bad_alloc &) {
        self->text = "out of memory";
    } catch (const std::exception &error) {
        self->text = error.what();
    }
    return {outcome, self->text.c_str()};
}

void end(smt_solver *base, bool) { static_cast<cvc5_solver *>(base)->current.reset(); }

void release(smt_solver *base) {
    smt_profile_free(&base->profile);
    delete static_cast<cvc5_solver *>(base);
}

void add_modes(smt_profile *profile, const std::string &name, const OptionInfo::ModeInfo &info) {
    std::vector<const char *> values = {info.defaultValue.c_str()};
    for (const std::string &mode : info.modes)
        if (mode != info.defaultValue) values.push_back(mode.c_str());
    values.push_back(nullptr);
    smt_profile_add_option(profile, name.c_str(), values.data());
}

void read_options(smt_solver *base) {
    smt_profile *profile = &base->profile;
    Solver solver;
    for (const std::string &name : solver.getOptionNames()) {
        if (!smt_profile_wants(profile, name.c_str())) continue;
        OptionInfo info = solver.getOptionInfo(name);
        if (info.name != name) continue; /* an alias */
        if (const auto *modes = std::get_if<OptionInfo::ModeInfo>(&info.valueInfo))
            add_modes(profile, name, *modes);
        if (const auto *truth = std::get_if<OptionInfo::ValueInfo<bool>>(&info.valueInfo))
            smt_profile_add_switch(profile, name.c_str(), truth->defaultValue ? "true" : "false");
    }
}

/* To set some options is to act on them at once, so only the name is tried. */
bool refuses_option(smt_solver *, const char *name, const char *) {
    try {
        Solver().getOptionInfo(name);
        return false;
    } catch (const CVC5ApiException &) {
        return true;
    }
}

} // namespace

smt_solver *smt_cvc5_new(void) {
    auto *self = new cvc5_solver();
    self->name = "cvc5";
    self->run = run;
    self->end = end;
    self->release = release;
    self->read_lists = read_options;
    self->refuses_option = refuses_option;
    smt_profile_add_builtin(&self->profile, self->name);
    smt_take_listed(self);
    size_t count;
    const smt_listed_operator *operators = smt_operators(&count);
    for (size_t i = 0; i < count; i++)
        self->gaps.operators[i] = !smt_cvc5_has_operator(&operators[i]);
    self->gaps.theories = SMT_BIT(SMT_HORN);
    smt_spread_gaps(&self->gaps);
    return self;
}
