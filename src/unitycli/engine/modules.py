"""Which built-in module each engine component needs, and which packages bring others with them."""

from functools import cache

from unitycli.engine import catalog
from unitycli.engine.manifest_entries import MODULE_PREFIX

# The module of each class and of those that derive from it. The others are in modules that cannot be turned off.
_CLASSES = {
    "ai": "NavMeshAgent NavMeshObstacle OffMeshLink",
    "animation": "Animation Animator AimConstraint LookAtConstraint ParentConstraint PositionConstraint "
    "RotationConstraint ScaleConstraint",
    "audio": "AudioBehaviour AudioChorusFilter AudioDistortionFilter AudioEchoFilter AudioHighPassFilter "
    "AudioLowPassFilter AudioReverbFilter AudioReverbZone",
    "cloth": "Cloth",
    "director": "PlayableDirector",
    "particlesystem": "ParticleSystem ParticleSystemForceField ParticleSystemRenderer",
    "physics": "ArticulationBody Collider ConstantForce Joint Rigidbody",
    "physics2d": "Collider2D Effector2D Joint2D PhysicsUpdateBehaviour2D Rigidbody2D",
    "terrain": "Terrain Tree",
    "terrainphysics": "TerrainCollider",
    "tilemap": "Tilemap TilemapCollider2D TilemapRenderer",
    "ui": "Canvas CanvasGroup CanvasRenderer",
    "vehicles": "WheelCollider",
    "video": "VideoPlayer",
    "wind": "WindZone",
}
_MODULES = {name: MODULE_PREFIX + module for module, names in _CLASSES.items() for name in names.split()}
# What packages depend on, of those above, for a project whose lock file does not say. A module not listed has none.
_DEPENDENCIES = {
    "modules.cloth": "modules.physics",
    "modules.director": "modules.animation modules.audio",
    "modules.terrainphysics": "modules.physics modules.terrain",
    "modules.tilemap": "modules.physics2d",
    "modules.uielements": "modules.ui",
    "modules.unitywebrequestaudio": "modules.audio",
    "modules.unitywebrequestwww": "modules.audio",
    "modules.vehicles": "modules.physics",
    "modules.video": "modules.audio modules.ui",
    "modules.vr": "modules.physics",
    "modules.xr": "modules.physics",
    "textmeshpro": "ugui",
    "ugui": "modules.ui",
}


@cache
def module_of(class_id: int) -> str:
    """The package name of the module that an engine class needs; empty if it needs none."""
    entry = catalog.engine_class(class_id)
    lineage = catalog.lineage(entry) if entry else []
    return next((_MODULES[each.name] for each in lineage if each.name in _MODULES), "")


def usual_dependencies(package: str) -> list[str] | None:
    """The packages with components that one of Unity's own packages brings; None if that is not known."""
    listed = _DEPENDENCIES.get(package.removeprefix("com.unity."))
    if listed is None:
        return [] if package.startswith(MODULE_PREFIX) else None
    return [f"com.unity.{name}" for name in listed.split()]
