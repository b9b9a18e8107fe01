using System;
using System.Buffers.Binary;

namespace Poptide
{
    /// <summary>Ties a datagram to its connection, with a SipHash-2-4 tag under the offer's secret.</summary>
    internal static class Seal
    {
        public const int SecretBytes = 16;
        const int TagBytes = 8;

        public static byte[] Close(byte[] secret, DatagramMessage message)
        {
            byte[] datagram = message.ToPayload();
            int length = datagram.Length;
            Array.Resize(ref datagram, length + TagBytes);
            BinaryPrimitives.WriteUInt64LittleEndian(datagram.AsSpan(length), Tag(secret, datagram.AsSpan(0, length)));
            return datagram;
        }

        /// <summary>Null for a datagram that is forged, malformed or of an unknown type.</summary>
        public static DatagramMessage Open(byte[] secret, ArraySegment<byte> datagram)
        {
            int length = datagram.Count - TagBytes;
            if (length < 0) return null;
            ulong tag = BinaryPrimitives.ReadUInt64LittleEndian(datagram.Slice(length));
            if (tag != Tag(secret, datagram.Slice(0, length))) return null;
            try
            {
                return DatagramMessage.Decode(datagram.Slice(0, length));
            }
            catch (Refusal)
            {
                return null;
            }
        }

        static ulong Tag(ReadOnlySpan<byte> secret, ReadOnlySpan<byte> bytes)
        {
            ulong k0 = BinaryPrimitives.ReadUInt64LittleEndian(secret);
            ulong k1 = BinaryPrimitives.ReadUInt64LittleEndian(secret.Slice(8));
            ulong v0 = k0 ^ 0x736f6d6570736575, v1 = k1 ^ 0x646f72616e646f6d;
            ulong v2 = k0 ^ 0x6c7967656e657261, v3 = k1 ^ 0x7465646279746573;
            // Whole words, then the padded last one, then one more pass that finalises.
            for (int at = 0; at <= bytes.Length + 8; at += 8)
            {
                bool finalising = at > bytes.Length;
                ulong word = !finalising && at + 8 > bytes.Length ? (ulong)bytes.Length << 56 : 0;
                for (int i = 0; i < 8 && at + i < bytes.Length; i++) word |= (ulong)bytes[at + i] << 8 * i;
                if (finalising) v2 ^= 0xff;
                v3 ^= word;
                for (int round = finalising ? 4 : 2; round > 0; round--)
                {
                    v1 = Rotate(v1, 13) ^ (v0 += v1);
                    v3 = Rotate(v3, 16) ^ (v2 += v3);
                    v3 = Rotate(v3, 21) ^ (v0 = Rotate(v0, 32) + v3);
                    v1 = Rotate(v1, 17) ^ (v2 += v1);
                    v2 = Rotate(v2, 32);
                }
                v0 ^= word;
            }
            return v0 ^ v1 ^ v2 ^ v3;
        }

        static ulong Rotate(ulong value, int bits) => value << bits | value >> 64 - bits;
    }
}
