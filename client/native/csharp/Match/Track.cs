using System;
using System.Collections.Generic;

namespace Poptide
{
    internal struct Stance
    {
        public double X, Y;
        public Direction Facing;
        public bool Moving;

        public static Stance Between(SeatPose from, SeatPose to, double share) => new()
        {
            X = from.X + (to.X - from.X) * share,
            Y = from.Y + (to.Y - from.Y) * share,
            Facing = to.Facing,
            Moving = to.Moving,
        };

        public static Stance Of(SeatPose pose) => Between(pose, pose, 0);
    }

    /// <summary>Where one player has been, by the server's word.</summary>
    internal sealed class Track
    {
        /// <summary>A fifth of a second. A guess that runs on any longer is more often wrong than right.</summary>
        const int ReckoningTicks = 12;
        const int KeptFixes = 16;

        readonly List<(long Tick, SeatPose Pose)> fixes = new();

        public Track(long tick, SeatPose first) => Add(tick, first);

        public (long Tick, SeatPose Pose) Latest => fixes[^1];

        public void Add(long tick, SeatPose pose)
        {
            fixes.Add((tick, pose));
            if (fixes.Count > KeptFixes) fixes.RemoveAt(0);
        }

        /// <summary>Interpolated between fixes, and reckoned past the last. It depends on the tick alone.</summary>
        public Stance At(double tick, int speed, Mirror mirror)
        {
            int index = fixes.Count - 1;
            while (index >= 0 && fixes[index].Tick > tick) index--;
            if (index < 0) return Stance.Of(fixes[0].Pose);
            (long fromTick, SeatPose from) = fixes[index];
            if (index == fixes.Count - 1) return Reckon(from, Math.Min(tick - fromTick, ReckoningTicks), speed, mirror);
            (long toTick, SeatPose to) = fixes[index + 1];

            // No frames come while everyone stands still, so a walk after a gap began near its end.
            double walkTicks = (double)(Math.Abs(from.X - to.X) + Math.Abs(from.Y - to.Y)) / Math.Max(speed, 1);
            double startTick = from.Moving ? fromTick : Math.Max(fromTick, toTick - Math.Max(Protocol.TicksPerFrame, walkTicks));
            if (tick <= startTick) return Stance.Of(from);
            to.Moving = walkTicks > 0;
            return Stance.Between(from, to, (tick - startTick) / (toTick - startTick));
        }

        /// <summary>Walks on through the shared movement function, which stops at walls.</summary>
        static Stance Reckon(SeatPose body, double ticks, int speed, Mirror mirror)
        {
            if (!body.Moving) return Stance.Of(body);
            Func<int, int, bool> blocked = mirror.IsBlocked;
            bool Walk(ref SeatPose pose) => Movement.Move(ref pose.X, ref pose.Y, pose.Facing, speed, mirror.Rules.SlideUnits, blocked);
            for (int i = 1; i <= ticks; i++) Walk(ref body);
            SeatPose next = body;
            next.Moving = Walk(ref next) && ticks < ReckoningTicks;
            return Stance.Between(body, next, ticks % 1);
        }
    }
}
