#!/usr/bin/env escript
%% Applies the schemas of RabbitMQ and its plugins to a file, as the server does before it starts.
%% Without a file, it prints RabbitMQ's version.

main([]) ->
    [Core] = filelib:wildcard("rabbit-*", plugins()),
    io:format("~s~n", [Core]);
main([File]) ->
    logger:set_primary_config(level, error),
    code:add_paths(filelib:wildcard(filename:join(plugins(), "*/ebin"))),
    Schemas = filelib:wildcard(filename:join(plugins(), "*/priv/schema/*.schema")),
    Settings = accepted(cuttlefish_conf:files([File])),
    accepted(cuttlefish_generator:map(cuttlefish_schema:files(Schemas), Settings)).

plugins() -> filename:join(code:root_dir(), "../rabbitmq/plugins").

accepted({error, _Stage, Errors}) -> accepted(Errors);
accepted({errorlist, [{error, First} | _]}) ->
    io:format(standard_error, "~ts~n", [cuttlefish_error:xlate(First)]),
    halt(1);
accepted(Result) when is_list(Result) -> Result.
