using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using UnityEditor;
using UnityEngine;
using UnityEngine.LowLevel;
using UnityEngine.PlayerLoop;
using Debug = UnityEngine.Debug;

namespace UnityCli.Editor
{
    /// <summary>
    /// One call's control of the running game. The game runs to the frame that the bridge names, and is held at its
    /// end while the bridge's turns are served from inside the player loop. Only there is Screen the game's screen, and
    /// a pause would not do: it stops input and is seen by scripts. Whatever is changed is put back by <see cref="End"/>.
    /// </summary>
    sealed class GameSession
    {
        const int QuietLimitMs = 20_000;

        readonly Dictionary<Type, object> states = new Dictionary<Type, object>();
        readonly Stack<Action> onEnd = new Stack<Action>();
        readonly Stopwatch sinceWatch = Stopwatch.StartNew();
        BridgeConnection bridge;
        double quietMs;
        int holdAt;

        public GameSession(string id, float secondsPerFrame)
        {
            (Id, Latest) = (id, this);
            holdAt = Time.frameCount + 1;
            OnEnd(Wakefulness.Hold().Dispose);
            if (!Application.runInBackground)
                Change(true, false, value => Application.runInBackground = value);
            if (secondsPerFrame > 0)
                Change(secondsPerFrame, Time.captureDeltaTime, value => Time.captureDeltaTime = value);
            if (EditorApplication.isPaused)
                Change(false, true, value => EditorApplication.isPaused = value && EditorApplication.isPlayingOrWillChangePlaymode);
            EachTick(Watch);
            Change(true, false, SetHooked);
        }

        /// <summary>It may have ended. Null after a reload.</summary>
        public static GameSession Latest { get; private set; }

        /// <summary>For a primitive that works only at the end of a frame.</summary>
        public static GameSession Held => Latest is { IsHeld: true } session ? session
            : throw new PrimitiveException("game_interrupted", $"The call was cut short: {Latest?.EndedBecause ?? "the scripts were reloaded"}.");

        public string Id { get; }
        public bool IsHeld { get; private set; }

        /// <summary>Null until it has ended.</summary>
        public string EndedBecause { get; private set; }

        /// <summary>The one <typeparamref name="T"/> that this session's primitives share.</summary>
        public T State<T>() where T : new()
        {
            if (!states.TryGetValue(typeof(T), out var state))
                states[typeof(T)] = state = new T();
            return (T)state;
        }

        /// <summary>Runs however the session ends, newest first.</summary>
        public void OnEnd(Action action) => onEnd.Push(action);

        /// <summary>Sets a value until the session ends.</summary>
        public void Change<T>(T value, T previous, Action<T> set)
        {
            OnEnd(() => set(previous));
            set(value);
        }

        /// <summary>Runs between frames, outside the player loop, until the session ends.</summary>
        public void EachTick(EditorApplication.CallbackFunction action)
        {
            EditorApplication.update += action;
            OnEnd(() => EditorApplication.update -= action);
        }

        public void Advance(int frames) => (holdAt, IsHeld) = (Time.frameCount + frames, false);

        /// <summary>Notes that the call still lives, and returns to the player loop if the game has set one without us.</summary>
        public void Renew()
        {
            quietMs = 0;
            bridge = EditorLink.Connection;
            if (EndedBecause == null && !PlayerLoop.GetCurrentPlayerLoop().subSystemList.Any(phase => phase.subSystemList?.Any(IsOurs) == true))
                SetHooked(true);
        }

        public void End(string because)
        {
            EndedBecause ??= because;
            IsHeld = false;
            while (onEnd.Count > 0)
            {
                try
                {
                    onEnd.Pop()();
                }
                catch (Exception error) when (error is not ThreadAbortException)
                {
                    Debug.LogException(error);
                }
            }
            states.Clear();
        }

        void Watch()
        {
            // A long frame is not the bridge's silence.
            quietMs += Math.Min(sinceWatch.Elapsed.TotalMilliseconds, 100);
            sinceWatch.Restart();
            if (!EditorApplication.isPlayingOrWillChangePlaymode)
                End("Play Mode ended");
            else if (EditorApplication.isPaused)
                End("the game was paused, by someone, by Debug.Break or by the Console's Error Pause");
            else if (quietMs > QuietLimitMs || bridge != null && bridge != EditorLink.Connection)
                End("the Editor heard nothing from the bridge");
        }

        void EndOfFrame()
        {
            IsHeld = EndedBecause == null && Time.frameCount >= holdAt;
            while (IsHeld)
            {
                EditorLink.Tick();
                Watch();
                if (IsHeld && EditorLink.Connection is not { HasRequests: true })
                    Thread.Sleep(1);
            }
        }

        static bool IsOurs(PlayerLoopSystem system) => system.type == typeof(GameSession);

        /// <summary>Starts from the current loop each time, so that the game's own systems stay.</summary>
        void SetHooked(bool hooked)
        {
            var loop = PlayerLoop.GetCurrentPlayerLoop();
            var late = Array.FindIndex(loop.subSystemList, phase => phase.type == typeof(PostLateUpdate));
            if (late < 0)
                return;
            var systems = loop.subSystemList[late].subSystemList.Where(system => !IsOurs(system)).ToList();
            if (hooked)
                systems.Add(new PlayerLoopSystem { type = typeof(GameSession), updateDelegate = EndOfFrame });
            loop.subSystemList[late].subSystemList = systems.ToArray();
            PlayerLoop.SetPlayerLoop(loop);
        }
    }
}
