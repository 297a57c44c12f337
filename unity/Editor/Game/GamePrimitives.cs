using System.Collections.Generic;
using UnityEditor;
using UnityEditorInternal;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>Begins, advances and ends a <see cref="GameSession"/>.</summary>
    static class GamePrimitives
    {
        const string Awaiting = "GameAwaitingPlayMode";

        [InitializeOnLoadMethod]
        static void Subscribe()
        {
            AssemblyReloadEvents.beforeAssemblyReload += () => GameSession.Latest?.End("the scripts were reloaded");
            EditorApplication.quitting += () => GameSession.Latest?.End("the Editor quit");
            EditorApplication.playModeStateChanged += change =>
            {
                if (change == PlayModeStateChange.ExitingPlayMode)
                    GameSession.Latest?.End("Play Mode ended");
                if (change == PlayModeStateChange.EnteredPlayMode && Kept.Get(Awaiting) is { } asked)
                    Start(new Args(asked));
                if (change is PlayModeStateChange.EnteredPlayMode or PlayModeStateChange.EnteredEditMode)
                    Kept.Set(Awaiting, null);
            };
        }

        /// <summary>In Edit Mode it enters Play Mode, and the session starts with the game.</summary>
        [Primitive("game.begin")]
        static object Begin(Args args, Turn turn)
        {
            if (GameSession.Latest is { EndedBecause: null })
                throw PrimitiveException.NotAllowed("Another `game` call is driving the game. Wait for it, or cancel it: see `unitycli job list`.");
            if (args.Bool("showView"))
            {
                if (Application.isBatchMode)
                    throw PrimitiveException.NotAllowed("A headless Editor has no Game view to capture. Leave the captures out.");
                EditorApplication.ExecuteMenuItem("Window/General/Game");
            }
            if (EditorApplication.isPlaying)
                Start(args);
            else
                Kept.Set(Awaiting, args.Values);
            EditorApplication.isPlaying = true;
            return null;
        }

        static void Start(Args args) => _ = new GameSession(args.String("id"), (float)Args.ToDouble(args["secondsPerFrame"]));

        [Primitive("game.poll")]
        static object Poll(Args args, Turn turn)
        {
            if (Named(args) is not { } session)
            {
                var isAwaited = Kept.Get(Awaiting) != null;
                var reason = isAwaited ? "the Editor did not enter Play Mode" : "the scripts were reloaded";
                return new { ended = isAwaited && EditorApplication.isPlayingOrWillChangePlaymode ? null : reason };
            }
            session.Renew();
            return new { ended = session.EndedBecause, held = session.IsHeld, frame = Time.frameCount, Screen.width, Screen.height };
        }

        [Primitive("game.advance")]
        static object Advance(Args args, Turn turn)
        {
            GameSession.Held.Advance(args.Int("frames"));
            return null;
        }

        [Primitive("game.end")]
        static object End(Args args, Turn turn)
        {
            if (new Args(Kept.Get(Awaiting)).String("id", null) == args.String("id"))
                Kept.Set(Awaiting, null);
            if (args.Bool("stop"))
                EditorApplication.isPlaying = false;
            Named(args)?.End("its call ended");
            return null;
        }

        /// <summary>Unity writes the file when the Game view next draws, which an unfocused one does only if asked.</summary>
        [Primitive("game.capture")]
        static object Capture(Args args, Turn turn)
        {
            GameSession.Held.State<Repainting>();
            ScreenCapture.CaptureScreenshot(args.String("path"));
            InternalEditorUtility.RepaintAllViews();
            return null;
        }

        /// <summary>The name and the twin of each object from the root down, from which the bridge spells a path.</summary>
        public static List<object[]> PathOf(Transform transform, Turn turn)
        {
            var steps = new List<object[]>();
            for (var level = transform; level != null; level = level.parent)
            {
                var (name, _, twin) = Siblings.Of(turn, level).PlaceOf(level);
                steps.Insert(0, new object[] { name, twin });
            }
            return steps;
        }

        static GameSession Named(Args args) => GameSession.Latest?.Id == args.String("id") ? GameSession.Latest : null;

        sealed class Repainting
        {
            public Repainting() => GameSession.Held.EachTick(InternalEditorUtility.RepaintAllViews);
        }
    }
}
