"""A controller that has every kind of part."""

HERO, IDLE, RUN = "Assets/Hero.controller", "Assets/Idle.anim", "Assets/Run.anim"


def part(kind, name, /, **properties):
    return {"kind": kind, "name": name, **({"properties": properties} if properties else {})}


PARTS = [
    part("parameter", "Speed", type="float"),
    part("parameter", "Lives", type="int", default=3),
    part("parameter", "Hit", type="trigger"),
    part("layer", "Base Layer", default="Idle"),
    part("state", "Idle", motion=IDLE, speedParameter="Speed"),
    part("state", "Move"),
    part("tree", "Move", parameter="Speed"),
    part("motion", "Move[0]", motion=IDLE, threshold=0),
    part("motion", "Move[1]", threshold=5),
    part("tree", "Move[1]", type="FreeformCartesian2D", parameter="Speed", parameterY="Speed"),
    part("motion", "Move[1][0]", motion=RUN, position=[0, 1]),
    part("machine", "Air", default="Air/Jump"),
    part("state", "Air/Jump"),
    part("transition", "Any State -> Air", when="Hit && Lives > 0"),
    part("transition", "Idle -> Move", when="Speed > 0.1", duration=0),
    part("transition", "Air/Entry -> Air/Jump", when="Lives == 1"),
    part("transition", "Air -> Idle"),
    part("transition", "Air/Jump -> Exit", exitTime=1),
    part("layer", "Hurt", weight=0.5, sync="Base Layer", motions={"Air/Jump": RUN}),
]
