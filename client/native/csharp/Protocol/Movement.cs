using System;

namespace Poptide
{
    /// <summary>Terrain, as a map writes it.</summary>
    public enum TileKind { Floor = '.', Wall = '#', Block = 'x', Box = 'o', Bush = '*', Spikes = '^' }

    /// <summary>The server's rules of movement, unit for unit.</summary>
    public static class Movement
    {
        const int Side = Protocol.TileUnits;

        public static bool IsBreakable(this TileKind tile) => tile is TileKind.Block or TileKind.Box;

        public static bool IsSolid(this TileKind tile) => tile == TileKind.Wall || tile.IsBreakable();

        public static (int X, int Y) Step(this Direction direction) => direction switch
        {
            Direction.Up => (0, -1),
            Direction.Down => (0, 1),
            Direction.Left => (-1, 0),
            _ => (1, 0),
        };

        /// <summary>The direction that input bits hold. Opposites cancel, and then vertical wins.</summary>
        public static Direction? DirectionOf(int inputBits)
        {
            int vertical = inputBits & (InputBits.Up | InputBits.Down);
            if (vertical == InputBits.Up) return Direction.Up;
            if (vertical == InputBits.Down) return Direction.Down;
            int horizontal = inputBits & (InputBits.Left | InputBits.Right);
            if (horizontal == InputBits.Left) return Direction.Left;
            return horizontal == InputBits.Right ? Direction.Right : null;
        }

        /// <summary>Moves a body for one tick, sliding round corners. Returns whether it moved.</summary>
        public static bool Move(
            ref int x, ref int y, Direction direction, int speed, int slideUnits, Func<int, int, bool> blocked)
        {
            (int dx, int dy) = direction.Step();
            int left = speed;
            while (left > 0)
            {
                int tileX = x / Side, tileY = y / Side, offX = x % Side - Side / 2, offY = y % Side - Side / 2;
                int pastCentre = offX * dx + offY * dy;
                // The body leans this far into the lane beside its own, which lies at (sideX, sideY).
                int lean = Math.Abs(dx == 0 ? offX : offY);
                int sideX = dx == 0 ? Math.Sign(offX) : 0, sideY = dx == 0 ? 0 : Math.Sign(offY);
                bool ownOpen = !blocked(tileX + dx, tileY + dy);
                bool sideOpen = !blocked(tileX + dx + sideX, tileY + dy + sideY);

                int stepX = dx, stepY = dy, reach;
                if (pastCentre < 0) reach = -pastCentre;
                else if (ownOpen && sideOpen) reach = left;
                else if (ownOpen && lean <= slideUnits) (stepX, stepY, reach) = (-sideX, -sideY, lean);
                else if (sideOpen && Side - lean <= slideUnits && !blocked(tileX + sideX, tileY + sideY))
                    (stepX, stepY, reach) = (sideX, sideY, Side - lean);
                else break;

                int units = Math.Min(left, reach);
                x += stepX * units;
                y += stepY * units;
                left -= units;
            }
            return left < speed;
        }
    }
}
