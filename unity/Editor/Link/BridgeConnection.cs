using System;
using System.Globalization;
using System.IO;
using System.Threading;

namespace UnityCli.Editor
{
    /// <summary>A message from the bridge. One with the number 0 wants no reply.</summary>
    sealed class Request
    {
        public Request(Args message)
        {
            Seq = message.Long("seq");
            Op = message.String("op");
            Args = message.Object("args");
        }

        public long Seq { get; }
        public string Op { get; }
        public Args Args { get; }
    }

    /// <summary>
    /// Two pipes to one bridge, one that we read and one that we write, because a synchronous handle on Windows cannot
    /// do both at once. Each has its thread, so that a frozen bridge never blocks the main one.
    /// </summary>
    sealed class BridgeConnection : IDisposable
    {
        const int ShortFrameBytes = 2048;

        readonly Mailbox<Request> inbox = new Mailbox<Request>();
        readonly Mailbox<byte[]> outbox = new Mailbox<byte[]>();
        volatile Pipe requests;
        volatile Pipe replies;
        Thread writer;
        int unsent;

        public string PipeName { get; private set; }
        public DateTime BridgeStartedAtUtc { get; private set; }
        public string BridgeVersion { get; private set; }
        public bool HasRequests => inbox.HasItems;

        public void Open(Args endpoint, object editor)
        {
            var connection = Guid.NewGuid().ToString("N");
            PipeName = endpoint.String("pipeName");
            Introduce(requests = new Pipe(PipeName), "requests");
            Introduce(replies = new Pipe(PipeName), "replies");
            BridgeStartedAtUtc = DateTime.TryParse(endpoint.String("startedAt", ""), CultureInfo.InvariantCulture, DateTimeStyles.RoundtripKind, out var started)
                ? started : DateTime.UtcNow;
            writer = new Thread(WriteUntilClosed) { Name = "UnityCli writer", IsBackground = true };
            writer.Start();

            void Introduce(Pipe pipe, string channel)
            {
                var hello = new { linkVersion = Product.LinkVersion, packageVersion = Product.Version, connection, channel, editor };
                pipe.Write(Pipe.Frame(new { token = endpoint.String("token"), method = "POST", path = "/editor/link", body = Json.Write(hello) }));
                var answer = new Args(Json.Parse(pipe.Read().String("body")));
                if (answer.Has("error"))
                    throw new IOException(answer.Object("error").String("message"));
                BridgeVersion = answer.String("bridgeVersion");
            }
        }

        /// <summary>Ends by throwing, when the connection does.</summary>
        public void ReadUntilClosed()
        {
            while (true)
            {
                var request = new Request(requests.Read());
                if (request.Op == "heartbeat")
                {
                    Reply(request, Heartbeat.Take());
                    continue;
                }
                inbox.Put(request);
                if (request.Op == "begin")
                    Wakefulness.WakeUntilTick();
            }
        }

        public bool TryTake(int timeoutMs, out Request request) => inbox.TryTake(timeoutMs, out request);

        public void Reply(Request request, object result)
        {
            if (request.Seq != 0)
                Send(new { seq = request.Seq, result }, isReply: true);
        }

        public void Fail(Request request, PrimitiveException error)
        {
            if (request.Seq != 0)
                Send(new { seq = request.Seq, error = new { code = error.Code, message = error.Message, details = error.Details } }, isReply: true);
        }

        public void SendEvent(string name, object data) => Send(new { @event = name, data }, isReply: false);

        public void Interrupt()
        {
            requests?.Interrupt();
            replies?.Interrupt();
        }

        public void Dispose()
        {
            inbox.Close();
            outbox.Close();
            do
                Interrupt();
            while (writer != null && !writer.Join(50));
            requests?.Dispose();
            replies?.Dispose();
        }

        /// <summary>
        /// A short reply is written by the thread that made it, which saves waking another. That cannot block: the
        /// bridge asks again only after it has read the last one, so the pipe's buffer has room.
        /// </summary>
        void Send(object message, bool isReply)
        {
            var frame = Pipe.Frame(message);
            if (Interlocked.Increment(ref unsent) == 1 && isReply && frame.Length <= ShortFrameBytes)
                Write(frame);
            else
                outbox.Put(frame);
        }

        void Write(byte[] frame)
        {
            try
            {
                lock (replies)
                    replies.Write(frame);
            }
            catch (Exception error) when (Pipe.IsFailure(error))
            {
                requests.Interrupt();
            }
            Interlocked.Decrement(ref unsent);
        }

        void WriteUntilClosed()
        {
            while (outbox.TryTake(Timeout.Infinite, out var frame))
                Write(frame);
        }
    }
}
