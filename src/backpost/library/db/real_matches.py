"""The one rule for which matches say something about how a person plays.

Records, form, baselines and coaching all count these matches and no others.
"""

# Being a player short, or playing beside the game's AI, for more of a match than this makes it
# another kind of game. Of 525 public matches, 502 were uneven for under a tenth of their length.
_MOST_IRREGULAR_SHARE = 0.25
_MOST_IRREGULAR_S = f"{_MOST_IRREGULAR_SHARE} * coalesce(matches.duration_s, 0)"
# A game that was left this soon is a drill with a second account, or a lobby that fell apart.
_SHORTEST_ABANDONED_S = 60
# These only change when a match ends, which rates per minute allow for.
_HARMLESS_MUTATORS = "'max_score', 'unlimited_time'"

WHAT_IS_LEFT_OUT = "drills, unfinished or uneven games, and those with mutators or the game's AI"

# Even teams with no AI need no look at the seats, which would be slow over a long career.
_PLAINLY_PEOPLE = """matches.uneven_s = 0 AND matches.number NOT IN (
    SELECT match FROM appearances WHERE account GLOB 'ai:*'
)"""
_PEOPLE_ON_BOTH_SIDES = f"""(
    SELECT max(team = 'blue' AND NOT is_ai) AND max(team = 'orange' AND NOT is_ai)
        AND total(is_ai * played_s) <= {_MOST_IRREGULAR_S}
    FROM appearances AS seats WHERE seats.match = matches.number AND seats.played
)"""

# A condition on a row of `matches`. What a replay does not tell is not held against it.
IS_REAL = f"""(
    matches.winner IS NOT NULL
    AND (matches.ended_early IS NOT 1 OR matches.duration_s >= {_SHORTEST_ABANDONED_S})
    AND coalesce(matches.uneven_s, 0) <= {_MOST_IRREGULAR_S}
    AND (coalesce(matches.mutators, '{{}}') = '{{}}' OR NOT EXISTS (
        SELECT 1 FROM json_each(matches.mutators) WHERE key NOT IN ({_HARMLESS_MUTATORS})
    ))
    AND ({_PLAINLY_PEOPLE} OR {_PEOPLE_ON_BOTH_SIDES})
)"""
