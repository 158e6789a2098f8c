use super::Worded;
use crate::design::check::Cause;
use crate::{Check, SavesCheck, Standing};
use fairdraw_spec::MAX_CASES;
use fairdraw_spec::flags::flag;

impl Worded for Check {
    fn worded(mut self) -> Self {
        for promise in &mut self.promises {
            promise.reason = promise.cause.map(reason);
        }
        self
    }
}

impl Worded for SavesCheck {
    fn worded(mut self) -> Self {
        if self.status == Standing::NotProved && self.has_too_many_settings {
            let reason = || format!("the old spec has over {MAX_CASES} combinations of inputs");
            self.reason.get_or_insert_with(reason);
        }
        self
    }
}

fn reason(cause: Cause) -> String {
    match cause {
        Cause::ByDefinition => "the rule's own gap or cap makes it so".into(),
        Cause::OfAScore => "a score is simulated, and a simulation proves nothing".into(),
        Cause::NeverOccurs => {
            "it never occurs in the long run, or is arithmetic such as 0 / 0".into()
        }
        Cause::FailsAtFirst => "it holds in the long run, but not while a game starts".into(),
        Cause::TooClose => "the two numbers are closer than the answer is known".into(),
        Cause::TooBig => {
            "the chain is too big for this effort, and a simulation proves nothing".into()
        }
        Cause::PossibilityUnknown => {
            "the chain is too big to tell whether the exception can happen at all".into()
        }
        Cause::TooManySettings => format!(
            "it holds wherever it was tried, but there are over {MAX_CASES} \
             combinations; fix some inputs with {}",
            flag("--with")
        ),
    }
}
