//! Jobs and CronJobs.

use super::{metadata, pod};
use crate::Syntax::{DomainPath, LabelKey, Schedule, TimeZone};
use crate::field::Field;
use crate::refusal::Certainty;
use crate::schedule;

pub fn job(job: Field<'_>) {
    let spec = job.get("spec").required();
    let manual = spec.get("manualSelector");
    // Otherwise its name becomes the value of a label.
    job.at("metadata.name").only_if(!manual.is_true()).longest(63);
    metadata::selector(spec.get("selector"));
    spec.get("selector").only_if(manual.is_true()).because(manual).required();
    job_spec(spec);
}

pub fn cron_job(object: Field<'_>) {
    object.at("metadata.name").longest(52);
    let spec = object.get("spec").required();
    let schedule = spec.get("schedule").required().is(Schedule);
    let is_zoned = schedule::after_zone(schedule.text()).is_some() && spec.minor() >= 29;
    schedule.must(!is_zoned, "must not name a time zone, which goes in `timeZone`");
    // The zones at hand here may differ from the cluster's.
    spec.get("timeZone").filled().with_certainty(Certainty::ByDefault).is(TimeZone);
    spec.get("concurrencyPolicy").one_of("Allow Forbid Replace");
    let numbers = "startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit";
    spec.all(numbers).for_each(|it| _ = it.at_least(0));
    let job = spec.get("jobTemplate").required();
    metadata::labels_and_annotations(job.get("metadata").with_certainty(Certainty::Later));
    job.at("spec.selector").must(false, "cannot be set in a CronJob");
    job_spec(job.get("spec").required());
}

fn job_spec(spec: Field<'_>) {
    let numbers = "parallelism completions activeDeadlineSeconds backoffLimit \
        ttlSecondsAfterFinished backoffLimitPerIndex maxFailedIndexes";
    spec.all(numbers).for_each(|it| _ = it.at_least(0));
    spec.get("managedBy").filled().is(DomainPath).longest(63);
    let mode = spec.get("completionMode").filled().one_of("NonIndexed Indexed");
    let is_indexed = mode.text() == "Indexed";
    // With neither, both are 1.
    spec.get("completions")
        .only_if(is_indexed && spec.get("parallelism").is_set())
        .because(mode)
        .required();
    for field in spec.all("backoffLimitPerIndex maxFailedIndexes successPolicy") {
        field.agrees(mode, is_indexed, "needs `completionMode: Indexed`");
    }
    let template = spec.get("template").required();
    pod::template(template);
    let restart = template.at("spec.restartPolicy").required().one_of("OnFailure Never");
    let failure = spec.get("podFailurePolicy");
    failure.agrees(restart, restart.text() != "OnFailure", "needs `restartPolicy: Never`");
    let replacements = if failure.is_set() { "Failed" } else { "Failed TerminatingOrFailed" };
    spec.get("podReplacementPolicy").filled().one_of(replacements);
    for rule in failure.get("rules").most_items(20).items() {
        rule.get("action").required().one_of("FailJob FailIndex Ignore Count");
        rule.at_least_one("onExitCodes onPodConditions");
        rule.get("onPodConditions").excluded_by(rule.get("onExitCodes"));
        let operator = rule.at("onExitCodes.operator").required().one_of("In NotIn");
        for code in rule.at("onExitCodes.values").required().items() {
            let is_failure = operator.text() != "In" || code.required().number() != Some(0.0);
            code.agrees(operator, is_failure, "cannot be 0 with the operator `In`");
        }
        for condition in rule.each("onPodConditions") {
            condition.get("type").required().is(LabelKey);
            condition.get("status").one_of("True False Unknown");
        }
    }
}
