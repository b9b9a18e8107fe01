using System;
using System.Collections.Generic;

namespace Poptide
{
    /// <summary>What a match needs of its connection.</summary>
    internal interface IUplink
    {
        double RoundTripMs { get; }
        /// <summary>Whether datagrams have been lost lately.</summary>
        bool IsLossy { get; }
        void SendInput(TickInput input);
        /// <summary>Asks for the round trip to be measured again soon.</summary>
        void Remeasure();
    }

    /// <summary>A room's feed as it arrives, turned into something to draw at any instant.</summary>
    internal sealed class LiveMatch
    {
        readonly Timeline timeline = new();
        IUplink uplink;
        int? seat;
        Prediction prediction;
        /// <summary>Where everyone stood before the messages that are arriving now.</summary>
        (double Tick, double OthersTick, List<Stance> Stances)? before;

        public LiveMatch() => Controls = new Controls(timeline, input => uplink?.SendInput(input));

        public Controls Controls { get; }
        public Mirror Mirror { get; private set; }

        /// <summary>A room was entered, or entered again. Its Keyframe follows.</summary>
        public void Enter(int? seat, IUplink uplink, double nowMs)
        {
            Interrupt(nowMs);
            (this.seat, this.uplink) = (seat, uplink);
        }

        /// <summary>Holds the picture still until the next Keyframe.</summary>
        public void Interrupt(double nowMs)
        {
            timeline.Stop(0, nowMs);
            Controls.Drive(null, nowMs);
        }

        public void Leave(double nowMs)
        {
            Interrupt(nowMs);
            (Mirror, prediction, before, uplink) = (null, null, null, null);
        }

        /// <summary>Looks at every message. False for a stale Motion, which datagrams repeat.</summary>
        public bool Take(ServerMessage message, double nowMs)
        {
            if (message is KeyframeMessage keyframe && uplink != null) Begin(keyframe, nowMs);
            if (Mirror?.TickOf(message) is not long tick) return true;
            if (message is MotionMessage && tick <= Mirror.MotionTick) return false;
            before ??= Snapshot(nowMs);
            Mirror.Apply(message, tick);
            switch (message)
            {
                case BalloonPlacedMessage placed:
                    prediction?.Confirm(placed);
                    break;
                case PausedMessage { Pause: Pause.None }:
                    timeline.Restart();
                    timeline.Sample(tick, nowMs, uplink);
                    break;
                case PausedMessage:
                    timeline.Stop(tick, nowMs);
                    break;
                case PhaseChangedMessage { Phase: Phase.Playing }:
                    timeline.Sample(tick, nowMs, uplink);
                    break;
                case MotionMessage when !timeline.IsStopped:
                    if (prediction is { MissedInput: true })
                    {
                        timeline.InputWasLate();
                        uplink.Remeasure();
                    }
                    timeline.Sample(tick, nowMs, uplink);
                    break;
            }
            return true;
        }

        /// <summary>Ends a run of messages that arrived together, smoothing over what they changed.</summary>
        public void Settle(double nowMs)
        {
            if (Mirror == null) return;
            if (before is var (tick, othersTick, stances))
            {
                for (int i = 0; i < stances.Count; i++)
                    Mirror.Players[i].Smoothing.Absorb(stances[i], StanceOf(Mirror.Players[i], tick, othersTick), nowMs);
            }
            else timeline.Tune(nowMs, uplink);
            before = null;
            Controls.CatchUp(nowMs);
        }

        public MatchView View(double nowMs)
        {
            if (Mirror == null) return null;
            double tick = TickAt(nowMs), othersTick = timeline.OthersTick(nowMs);
            // No fuse burns down in a room that stands still, or in a match that is over.
            double untilTick = Mirror.Phase != Phase.Results && !timeline.IsStopped ? tick : -1;
            Forecast forecast = prediction?.Foresee(untilTick) ?? new Forecast(Mirror, new List<Balloon>(), untilTick);
            MatchView view = Scene.Of(Mirror, forecast, tick, othersTick);
            foreach (Player player in Mirror.Players)
            {
                Stance stance = StanceOf(player, tick, othersTick);
                (double x, double y) = player.Smoothing.Offset(nowMs);
                (stance.X, stance.Y) = (stance.X + x, stance.Y + y);
                view.Players.Add(Scene.Of(Mirror, player, stance, tick));
                if (player.Seat == seat) view.Me = view.Players[^1];
            }
            return view;
        }

        void Begin(KeyframeMessage keyframe, double nowMs)
        {
            Mirror = new Mirror(keyframe);
            if (timeline.IsStopped) timeline.Restart();
            timeline.Sample(keyframe.Tick, nowMs, uplink);
            if (keyframe.Pause != Pause.None) timeline.Stop(keyframe.Tick, nowMs);
            before = null;
            prediction = Mirror.PlayerIn(seat) is Player me ? new Prediction(Mirror, me) : null;
            Controls.Drive(prediction, nowMs);
        }

        /// <summary>A spectator has no input to lead with.</summary>
        double TickAt(double nowMs) => seat == null ? timeline.ArrivalTick(nowMs) : timeline.OwnTick(nowMs);

        (double, double, List<Stance>) Snapshot(double nowMs)
        {
            double tick = Math.Floor(TickAt(nowMs)), othersTick = timeline.OthersTick(nowMs);
            return (tick, othersTick, Mirror.Players.ConvertAll(player => StanceOf(player, tick, othersTick)));
        }

        Stance StanceOf(Player player, double tick, double othersTick) =>
            player == prediction?.Player ? prediction.At(tick) : player.Track.At(othersTick, Mirror.SpeedOf(player), Mirror);
    }
}
