//! The kinds that extend the API server: webhooks, admission policies and aggregated APIs.

use super::defaults::is_beta;
use super::metadata;
use crate::Syntax::{AbsolutePath, Base64, DnsName, HttpsUrl, LabelKey, ServiceName};
use crate::field::{Field, distinct};

pub fn webhooks(object: Field<'_>) {
    let is_beta = is_beta(object);
    for hook in object.get("webhooks").items() {
        let name = hook.get("name").required().is(DnsName);
        name.must(
            name.text().split('.').count() >= 3,
            "must have at least three parts, as `hook.example.com` has",
        );
        hook.get("failurePolicy").filled().one_of("Ignore Fail");
        hook.get("reinvocationPolicy").filled().one_of("Never IfNeeded");
        hook.get("timeoutSeconds").within(1..=30);
        hook.only_if(!is_beta).get("sideEffects").required().one_of("None NoneOnDryRun");
        review_versions(hook.only_if(!is_beta).get("admissionReviewVersions"));
        client(hook.get("clientConfig").required());
        matching(hook);
        hook.each("rules").for_each(rule);
        conditions(hook);
    }
    object.only_if(!is_beta).get("webhooks").unique("name");
}

pub fn review_versions(versions: Field<'_>) {
    let is_known = versions.items().any(|it| matches!(it.text(), "v1" | "v1beta1"));
    versions.required().must(is_known, "must hold `v1` or `v1beta1`");
    distinct(versions.items().map(|version| version.required().is(ServiceName)));
}

pub fn client(config: Field<'_>) {
    config.exactly_one("service url").get("url").is(HttpsUrl);
    config.get("caBundle").is(Base64);
    let service = config.get("service").needs("name namespace");
    service.get("port").port();
    let path = service.get("path").is(AbsolutePath);
    let parts = path.text().strip_prefix('/').map(|it| it.strip_suffix('/').unwrap_or(it));
    let is_plain =
        parts.is_none_or(|it| path.text() == "/" || it.split('/').all(|it| DnsName.accepts(it)));
    path.must(
        is_plain,
        "must be made of lower-case letters, digits, `-` and `.` between single `/`",
    );
}

fn matching(holder: Field<'_>) {
    holder.get("matchPolicy").filled().one_of("Exact Equivalent");
    holder.all("namespaceSelector objectSelector").for_each(metadata::selector);
}

fn conditions(holder: Field<'_>) {
    for condition in holder.get("matchConditions").most_items(64).unique("name").items() {
        condition.needs("expression").get("name").required().is(LabelKey);
    }
}

fn rule(rule: Field<'_>) {
    rule.needs("operations apiGroups apiVersions resources");
    rule.each("operations")
        .for_each(|it| _ = it.required().one_of("CREATE UPDATE DELETE CONNECT *"));
    rule.all("apiVersions resources").flat_map(Field::items).for_each(|it| _ = it.required());
    rule.get("scope").filled().one_of("Cluster Namespaced *");
    for list in rule.all("operations apiGroups apiVersions") {
        let has_all = list.items().any(|it| it.text() == "*");
        list.must(!has_all || list.count() == 1, "must hold nothing else beside `*`");
    }
}

fn resources(holder: Field<'_>) {
    matching(holder);
    holder.all("resourceRules excludeResourceRules").flat_map(Field::items).for_each(rule);
}

pub fn policy(policy: Field<'_>) {
    let spec = policy.get("spec").required().at_least_one("validations auditAnnotations");
    spec.get("failurePolicy").filled().one_of("Ignore Fail");
    spec.get("paramKind").needs("apiVersion kind");
    resources(spec.get("matchConstraints").required().needs("resourceRules"));
    conditions(spec);
    spec.each("variables").for_each(|it| _ = it.needs("name expression"));
    spec.each("auditAnnotations").for_each(|it| _ = it.needs("key valueExpression"));
    for validation in spec.each("validations") {
        let reasons = "Unauthorized Forbidden Invalid RequestEntityTooLarge";
        validation.needs("expression").get("reason").filled().one_of(reasons);
    }
}

pub fn binding(binding: Field<'_>) {
    let spec = binding.get("spec").required();
    spec.get("policyName").required().is(DnsName);
    let actions = spec.get("validationActions").required();
    distinct(actions.items().map(|it| it.required().one_of("Deny Warn Audit")));
    let find = |action| actions.items().find(|it| it.text() == action);
    if let Some((warn, deny)) = find("Warn").zip(find("Deny")) {
        warn.excluded_by(deny);
    }
    resources(spec.get("matchResources"));
    let parameter = spec.get("paramRef").exactly_one("name selector");
    parameter.get("parameterNotFoundAction").required().one_of("Allow Deny");
}

pub fn api_service(object: Field<'_>) {
    let spec = object.get("spec").required();
    let version = spec.get("version").required().is(ServiceName);
    let group = spec.get("group").only_if(version.text() != "v1").required().is(DnsName);
    let name = object.at("metadata.name");
    let wanted = format!("{}.{}", version.text(), spec.get("group").text());
    name.agrees(group, name.text() == wanted, "must be `spec.version`, a dot and `spec.group`");
    spec.get("groupPriorityMinimum").required().within(1..=20000);
    spec.get("versionPriority").required().within(1..=1000);
    spec.get("service").needs("name namespace").get("port").port();
    let insecure = spec.get("insecureSkipTLSVerify");
    let insecure = insecure.only_if(insecure.is_true());
    spec.get("caBundle").is(Base64).excluded_by(insecure);
    insecure.must(spec.get("service").is_set(), "needs a `service`");
}
