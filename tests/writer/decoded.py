"""A written file as an independent decoder reads it."""

from collections import namedtuple

import subtr_actor

Update = namedtuple("Update", "frame actor archetype value")


class Decoded:
    def __init__(self, data):
        self.raw = subtr_actor.parse_replay(data)
        self.header = self.raw["properties"]
        self.frames = self.raw["network_frames"]["frames"]
        self.keyframes = [keyframe["frame"] for keyframe in self.raw["keyframes"]]
        self.spawns = []
        self._updates = {}
        objects, archetypes = self.raw["objects"], {}
        for number, frame in enumerate(self.frames):
            for actor in frame["deleted_actors"]:
                del archetypes[actor]
            for new in frame["new_actors"]:
                actor, archetype = new["actor_id"], objects[new["object_id"]]
                if actor not in archetypes:
                    archetypes[actor] = archetype
                    self.spawns.append(Update(number, actor, archetype, new["initial_trajectory"]))
            for update in frame["updated_actors"]:
                actor, (value,) = update["actor_id"], update["attribute"].values()
                name = objects[update["object_id"]].split(":")[1]
                self._updates.setdefault(name, []).append(
                    Update(number, actor, archetypes[actor], value)
                )

    def updates(self, name, of=""):
        """`of` is an actor's id, or part of its archetype."""
        return [
            update
            for update in self._updates.get(name, [])
            if (update.actor == of if isinstance(of, int) else of in update.archetype)
        ]

    def changes(self, name, of=""):
        """(frame, value), less the repeats on keyframes."""
        last, changes = {}, []
        for update in self.updates(name, of):
            if update.actor not in last or last[update.actor] != update.value:
                changes.append((update.frame, update.value))
            last[update.actor] = update.value
        return changes

    def values(self, name, of=""):
        return [value for _, value in self.changes(name, of)]

    def last(self, name, of=""):
        return (self.values(name, of) or [0])[-1]


def xyz(vector):
    return vector["x"], vector["y"], vector["z"]
