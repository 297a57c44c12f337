"""Builds a small platformer from one generated sprite sheet: tiles, an animated player, a camera and a HUD.

Run it in a Unity project, with the Editor open or closed:

    python path/to/build.py

Then open Assets/Platformer/Level.unity and press Play. The arrow keys run, and the space bar jumps.
"""

from pathlib import Path

from PIL import Image, ImageDraw

import unitycli

FOLDER = "Assets/Platformer"
SCENE, SHEET = f"{FOLDER}/Level.unity", f"{FOLDER}/Sheet.png"
CELL = 16
GRASS, EARTH, STAND, BREATHE, STRIDE, PASS, HEART = (f"{SHEET}#Sheet_{number}" for number in range(7))
PACKAGES = ["com.unity.ugui", *(f"com.unity.modules.{name}" for name in ("animation", "physics2d", "tilemap"))]
LEVEL = """\
#......................#
#.............====.....#
#......................#
#......====.........===#
#......................#
#===========..=========#
############==##########"""


def draw_sheet(file):
    """Draws the seven sprites in a row."""
    sheet = Image.new("RGBA", (7 * CELL, CELL))
    pen = ImageDraw.Draw(sheet)

    def box(cell, left, top, right, bottom, colour):
        pen.rectangle((cell * CELL + left, top, cell * CELL + right, bottom), colour)

    for cell in (0, 1):
        box(cell, 0, 0, 15, 15, "#7a5230")
    box(0, 0, 0, 15, 3, "#4caf50")
    for cell, (head, stride) in enumerate([(1, 1), (2, 1), (1, 3), (2, 0)], start=2):
        box(cell, 4, head, 11, 11, "#ffb300")
        box(cell, 9, head + 2, 10, head + 3, "#202020")
        box(cell, 6 - stride, 12, 7 - stride, 15, "#3050a0")
        box(cell, 8 + stride, 12, 9 + stride, 15, "#3050a0")
    heart = [(1, 5), (4, 2), (8, 5), (11, 2), (14, 5), (8, 14)]
    pen.polygon([(6 * CELL + x, y) for x, y in heart], "#e53935")
    file.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(file)


def add_packages(unity):
    present = {package["name"] for package in unity.packages.list()["packages"]}
    for name in PACKAGES:
        if name not in present:
            unity.packages.add_package(f"{name}@1.0.0")


def import_art(unity):
    unity.asset.import_(SHEET, mode="2d", settings={"filterMode": "Point", "textureCompression": "Uncompressed"})
    unity.sprite.slice(SHEET, cell=(CELL, CELL), pixels_per_unit=CELL)
    unity.sprite.create_tiles(SHEET, f"{FOLDER}/Tiles", sprites=["Sheet_0", "Sheet_1"], collider="grid")


def paint_level(unity):
    unity.tilemap.create("Ground", collider=True)
    legend = {"=": f"{FOLDER}/Tiles/Sheet_0.asset", "#": f"{FOLDER}/Tiles/Sheet_1.asset"}
    unity.tilemap.paint("Ground", map=LEVEL, legend=legend, at=(-3, -2))


def animate(unity):
    """Makes the player's two clips and its controller, whose path it gives."""
    idle, run, controller = f"{FOLDER}/Idle.anim", f"{FOLDER}/Run.anim", f"{FOLDER}/Hero.controller"
    unity.clip.create(idle, sprites=[STAND, BREATHE], fps=2, loop=True)
    unity.clip.create(run, sprites=[STRIDE, PASS], fps=8, loop=True)
    unity.animator.create(controller, clips=[idle, run])
    unity.animator.add(controller, "parameter", "Running", properties={"type": "bool"})
    unity.animator.add(controller, "transition", "Idle -> Run", properties={"when": "Running", "duration": 0})
    unity.animator.add(controller, "transition", "Run -> Idle", properties={"when": "!Running", "duration": 0})
    return controller


def add_player(unity):
    # Without friction the player does not stick to walls.
    slippery = f"{FOLDER}/Slippery.physicsMaterial2D"
    unity.asset.create(slippery, "PhysicsMaterial2D", properties={"friction": 0})
    unity.gameobject.create("Hero", position=(0, 0.5, 0), tag="Player")
    components = {
        "SpriteRenderer": {"sprite": STAND, "sortingOrder": 1},
        "Animator": {"runtimeAnimatorController": animate(unity)},
        "Rigidbody2D": {"gravityScale": 3, "constraints": "FreezeRotation", "interpolation": "Interpolate"},
        "CapsuleCollider2D": {"size": (0.5, 1), "sharedMaterial": slippery},
        "PlatformerHero": {"speed": 6},
    }
    for kind, properties in components.items():
        unity.component.add("Hero", kind, properties=properties)
    unity.prefab.create_from_gameobject(f"{FOLDER}/Hero.prefab", "Hero", link=True)


def follow_with_camera(unity):
    unity.gameobject.delete("Directional Light")
    unity.gameobject.modify("Main Camera", parent="Hero", local_position=(0, 1.5, -10))
    view = {"orthographic": True, "orthographicSize": 5, "clearFlags": "SolidColor", "backgroundColor": "#87ceeb"}
    unity.component.set_property("Main Camera", "Camera", properties=view)


def add_hud(unity):
    corner = {"anchorMin": (0, 1), "anchorMax": (0, 1), "pivot": (0, 1)}
    unity.gameobject.create("Heart", ui="image")
    unity.component.set_property("Heart", "Image", properties={"sprite": HEART})
    unity.gameobject.create("Hint", ui="text", text="Arrows run, space jumps", text_mesh_pro=False)
    unity.component.set_property("Hint", "Text", properties={"fontSize": 24})
    for name, place, size in (("Heart", (16, -16), (48, 48)), ("Hint", (80, -24), (400, 40))):
        rect = corner | {"anchoredPosition": place, "sizeDelta": size}
        unity.component.set_property(name, "RectTransform", properties=rect)


def build(unity, project):
    """Builds the game in the project that `unity` is connected to, and gives its scene."""
    add_packages(unity)
    unity.script.create(f"{FOLDER}/PlatformerHero.cs", Path(__file__).with_name("PlatformerHero.cs").read_text("utf-8"))
    if unity.editor.status()["state"] != "closed":
        unity.editor.compile()
    draw_sheet(project / SHEET)
    import_art(unity)
    unity.scene.create(SCENE)
    paint_level(unity)
    add_player(unity)
    follow_with_camera(unity)
    add_hud(unity)
    unity.scene.save()
    unity.settings.add_build_scene(SCENE)
    return SCENE


if __name__ == "__main__":
    with unitycli.connect(".") as connection:
        print("Built", build(connection, Path.cwd()))
