#!/usr/bin/env escript
%% Reads one input a line, in hexadecimal, and prints what cuttlefish reads, or false.

main(Arguments) ->
    io:setopts([{encoding, unicode}]),
    case io:get_line("") of
        eof -> ok;
        Line ->
            Input = binary:decode_hex(list_to_binary(string:trim(Line))),
            io:format("~ts~n", [json:encode(answer(catch conf_parse:parse(Input)))]),
            main(Arguments)
    end.

answer(Settings) when is_list(Settings) ->
    Text = fun unicode:characters_to_binary/1,
    Last = maps:from_list([{Text(lists:join(".", Key)), Text(Value)} || {Key, Value} <- Settings]),
    [[[Key], Value] || {Key, Value} <- maps:to_list(Last)];
answer(_) -> false.
