"""Turns the names that C# has for a particle system's modules, such as `main.startColor`, into serialized paths."""

from typing import Any

from unitycli.toolkit.binding import unwrapped

PARTICLE_SYSTEM = "UnityEngine.ParticleSystem"

# For each module: its serialized name, and those of its members that are stored under another name.
_MODULES = {
    "main": (
        "InitialModule",
        "maxParticles=maxNumParticles startSize3D=size3D startRotation3D=rotation3D startSizeX=startSize "
        "startRotationZ=startRotation flipRotation=randomizeRotationDirection",
    ),
    "emission": ("EmissionModule", ""),
    "shape": (
        "ShapeModule",
        "shapeType=type radius=radius.value arc=arc.value position=m_Position rotation=m_Rotation scale=m_Scale "
        "mesh=m_Mesh meshRenderer=m_MeshRenderer skinnedMeshRenderer=m_SkinnedMeshRenderer sprite=m_Sprite "
        "spriteRenderer=m_SpriteRenderer texture=m_Texture",
    ),
    "velocityOverLifetime": ("VelocityModule", ""),
    "limitVelocityOverLifetime": (
        "ClampVelocityModule",
        "limit=magnitude limitX=x limitY=y limitZ=z separateAxes=separateAxis",
    ),
    "inheritVelocity": ("InheritVelocityModule", "mode=m_Mode curve=m_Curve"),
    "lifetimeByEmitterSpeed": ("LifetimeByEmitterSpeedModule", "curve=m_Curve range=m_Range"),
    "forceOverLifetime": ("ForceModule", "randomized=randomizePerFrame"),
    "colorOverLifetime": ("ColorModule", "color=gradient"),
    "colorBySpeed": ("ColorBySpeedModule", "color=gradient"),
    "sizeOverLifetime": ("SizeModule", "size=curve x=curve"),
    "sizeBySpeed": ("SizeBySpeedModule", "size=curve x=curve"),
    "rotationOverLifetime": ("RotationModule", "z=curve"),
    "rotationBySpeed": ("RotationBySpeedModule", "z=curve"),
    "externalForces": ("ExternalForcesModule", ""),
    "noise": ("NoiseModule", "strengthX=strength remapX=remap octaveCount=octaves"),
    "collision": (
        "CollisionModule",
        "mode=collisionMode dampen=m_Dampen bounce=m_Bounce lifetimeLoss=m_EnergyLossOnCollision "
        "sendCollisionMessages=collisionMessages enableDynamicColliders=collidesWithDynamic",
    ),
    "trigger": ("TriggerModule", ""),
    "subEmitters": ("SubModule", ""),
    "textureSheetAnimation": (
        "UVModule",
        "numTilesX=tilesX numTilesY=tilesY animation=animationType cycleCount=cycles",
    ),
    "lights": (
        "LightsModule",
        "range=rangeCurve intensity=intensityCurve useParticleColor=color useRandomDistribution=randomDistribution",
    ),
    "trails": ("TrailModule", ""),
    "customData": ("CustomDataModule", ""),
}
# The members of `main` that are stored outside every module.
_OUTSIDE = (
    "duration=lengthInSec loop=looping prewarm=prewarm startDelay=startDelay playOnAwake=playOnAwake "
    "simulationSpace=moveWithTransform customSimulationSpace=moveWithCustomTransform simulationSpeed=simulationSpeed "
    "scalingMode=scalingMode useUnscaledTime=useUnscaledTime stopAction=stopAction cullingMode=cullingMode "
    "ringBufferMode=ringBufferMode ringBufferLoopRange=ringBufferLoopRange"
)
_BY_FOLDED_NAME = {name.casefold(): module for name, module in _MODULES.items()}


def _stored_name(pairs: str, member: str) -> str | None:
    split = (pair.partition("=") for pair in pairs.split())
    return next((stored for name, _, stored in split if name.casefold() == member.casefold()), None)


def serialized_path(name: str) -> str:
    """Gives the path for a name that starts with a module, and any other name as it is."""
    module, *below = name.strip().split(".")
    if module.casefold() not in _BY_FOLDED_NAME:
        return name
    stored, renamed = _BY_FOLDED_NAME[module.casefold()]
    if not below:
        return stored
    member, *rest = below
    if module.casefold() == "main" and (outside := _stored_name(_OUTSIDE, member)):
        return ".".join([outside, *rest])
    return ".".join([stored, _stored_name(renamed, member) or member, *rest])


def by_member(values: dict[str, Any]) -> dict[str, Any]:
    """Spells `main={"loop": false}` as `main.loop=false`, since a module's members are not all stored together."""
    spread: dict[str, Any] = {}
    for name, value in values.items():
        members = unwrapped(value) if name.casefold() in _BY_FOLDED_NAME else None
        if isinstance(members, dict):
            spread |= {f"{name}.{member}": each for member, each in members.items()}
        else:
            spread[name] = value
    return spread
