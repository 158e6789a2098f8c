using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Fairdraw;

/// <summary>Run from the repository's root. With the argument "bench", times a draw instead.</summary>
static class Program
{
    static int passed;

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("failed: " + what);
        passed++;
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T error) { return error; }
        throw new Exception("nothing was thrown");
    }

    static void Pinned(string[] row)
    {
        using (var spec = new Spec(row[0]))
        using (var player = new Randomizer(spec, ulong.Parse(row[1]), row[2] == "" ? null : row[2]))
        using (var other = new Randomizer(spec, 0))
        {
            Expect(string.Join(",", Enumerable.Range(0, 40).Select(_ => player.DrawName())) == row[3], row[0]);
            Expect(player.Save() == row[4] && other.Load(row[4]).Length == 0, row[0]);
            var items = new int[40];
            other.Fill(items);
            Expect(string.Join(",", items.Select(item => spec.Items[item])) == row[5], row[0]);
        }
    }

    static void PinnedLong(string[] row)
    {
        uint hash = 2166136261;
        Action<long> add = value => hash = unchecked((hash ^ (uint)value) * 16777619);
        using (var spec = new Spec(row[1]))
        using (var player = new Randomizer(spec, ulong.Parse(row[2])))
        {
            foreach (string[] step in row[3].Split(';').Select(step => step.Split(' ')))
            {
                switch (step[0])
                {
                    case "draw":
                        for (int left = int.Parse(step[1]); left > 0; left--) add(player.Draw());
                        break;
                    case "roll":
                        foreach (Roll roll in Enumerable.Range(0, int.Parse(step[2])).SelectMany(_ => player.Roll(step[1])))
                        {
                            add(roll.Item);
                            add(roll.Quantity);
                        }
                        break;
                    case "set": player.SetInput(step[1], long.Parse(step[2])); break;
                    case "exclude": player.SetExcluded(step[1]); break;
                    case "allow": player.SetExcluded(step[1], false); break;
                    default: player.Load(player.Save()); break;
                }
            }
        }
        Expect(hash == uint.Parse(row[4]), row[0]);
    }

    static void LongRunsMatchFill(string[] row)
    {
        using (var spec = new Spec(row[0]))
        using (var singly = new Randomizer(spec, 1))
        using (var inBulk = new Randomizer(spec, 1))
        {
            foreach (int count in new[] { 1, 64, 300 })
            {
                var items = new int[count];
                inBulk.Fill(items);
                Expect(items.All(item => item == singly.Draw()) && singly.Save() == inBulk.Save(), row[0]);
            }
        }
    }

    static void Loot()
    {
        var player = new Randomizer(new Spec(File.ReadAllText("specs/boss.toml")), 1);
        player.SetInput("level", 30);
        player.SetExcluded("junk");
        player.SetExcluded("sword");
        Roll[] rolls = player.Roll("boss");
        Expect(player.Items[rolls[2].Item] == "legendary" && rolls[3].Quantity >= 50, "a drop");
        Expect(Throws<FairdrawException>(() => player.SetInput("luck", 99)).Message.Contains("0 to 50"), "a range");
        Expect(Throws<FairdrawException>(() => new Spec("kind = 'bag'\nitmes = 1")).Line == 2, "a line");
        player.Dispose();
        Throws<ObjectDisposedException>(() => player.Draw());
        Throws<ObjectDisposedException>(() => player.Save());
    }

    static void IncludesAndLabels()
    {
        Spec chest = Spec.Load("corpus/chest.toml");
        Expect(chest.Label("helm") == "Iron helm" && chest.Label("boots") == "boots", "labels");
        Expect(new Randomizer(chest, 1).Roll("chest").Length == 3, "an included table");
        Expect(new Randomizer(new Spec("1d1 + 4"), 1).DrawName() == "5", "dice");
    }

    static void PinnedSetup()
    {
        string[] pinned = File.ReadAllLines("corpus/setup.txt");
        var spec = new Spec(File.ReadAllText("corpus/setup.toml"));
        Setup setup = new Setup(7).Stream("players").Numbered(42).Input("luck", 5).Exclude("junk");

        var player = new Randomizer(spec, setup);
        Expect(string.Join(",", Enumerable.Range(0, 25).Select(_ => player.DrawName())) == pinned[0], "a setup");
        var counters = from table in player.Counters() from one in table.Value select $"{table.Key}.{one.Key}={one.Value}";
        Expect(string.Join(",", counters) == pinned[1], "counters");

        var game = new Spawner(spec, setup);
        var spawned = new List<string>();
        game.Start();
        game.Advance(1);
        while (game.NextEvent(out LevelEvent next)) spawned.Add(spec.Items[next.Item]);
        Expect(string.Join(",", spawned) == pinned[2], "a level's setup");

        Expect(Throws<FairdrawException>(() => new Spawner(spec, setup.Input("luck", 99))).Kind == "input", "an input");
        Expect(Throws<FairdrawException>(() => player.Load("{")).Kind == "save", "a save");
        Expect(Throws<FairdrawException>(() => new Spec("kind = 'bga'")).Kind == "spec", "a spec");
    }

    static void Changes()
    {
        Func<string, Spec> pity = more => new Spec(
            "kind = 'pity'\notherwise = 'junk'\ntiers = [{ item = 'rare', chance = '1%', certain = 90 }" + more + "]");
        var player = new Randomizer(pity(", { item = 'gem', chance = '1%', certain = 10 }"), 1);
        player.SetCounter("gem", 7);
        var patched = new Randomizer(pity(""), 1);
        Expect(patched.Load(player.Save()).Length == 2 && patched.Changes[0].Name == null, "an edit");
        Change gone = patched.Changes[1];
        Expect(gone.Kind == "removed" && gone.Table == "main" && gone.Name == "gem" && gone.Lost == 7, "a loss");
    }

    static void Level()
    {
        var game = new Spawner(new Spec(File.ReadAllText("specs/whack.toml")), 1);
        game.Start();
        while (game.Level.Status == LevelStatus.Playing)
        {
            game.Advance(0.1);
            while (game.NextEvent(out LevelEvent next))
                if (next.Kind == EventKind.Spawn) game.Hit(next.Slot);
            game.Load(game.Save());
        }
        Expect(game.Level.Score == 11750 && game.Level.Columns == 6, "a level");
    }

    static void NoGarbage()
    {
        var bag = Randomizer.Bag(7, 1);
        var ahead = new int[1];
        bag.Peek(ahead);
        Expect(bag.Draw() == ahead[0] && bag.Odds()[ahead[0]] == 0, "a peek");
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int draw = 0; draw < 100000; draw++) bag.DrawName();
        Expect(GC.GetAllocatedBytesForCurrentThread() == before, "no garbage");

        var hero = new Randomizer(Spec.Load("specs/wolf.toml"), 1);
        var rolls = new List<Roll>(16);
        Action kill = () =>
        {
            hero.SetInput("luck", 20);
            hero.Roll("wolf", rolls);
        };
        kill();
        before = GC.GetAllocatedBytesForCurrentThread();
        for (int drop = 0; drop < 10000; drop++) kill();
        Expect(GC.GetAllocatedBytesForCurrentThread() == before && rolls.Count > 0, "no garbage from drops");
    }

    static double Nanoseconds(Func<int> draw, int times = 2000000) => Enumerable.Range(0, 40).Min(_ =>
    {
        var clock = Stopwatch.StartNew();
        for (int count = 0; count < times; count++) draw();
        return clock.Elapsed.TotalMilliseconds * 1e6 / times;
    });

    static void Bench()
    {
        var random = new Random(1);
        int[] slots = Enumerable.Range(0, 7).ToArray();
        int left = 0;
        double byHand = Nanoseconds(() =>
        {
            if (left == 0) left = slots.Length;
            int pick = random.Next(left--), item = slots[pick];
            slots[pick] = slots[left];
            return slots[left] = item;
        });
        double ours = Nanoseconds(Randomizer.Bag(7, 1).Draw);
        Console.WriteLine($"a draw: {ours:F1} ns; a bag on System.Random: {byHand:F1} ns; ratio {byHand / ours:F2}");
        foreach (int monsters in new[] { 25, 250 })
        {
            var drops = Enumerable.Range(0, monsters).Select(n => $"drops.m{n}.rolls = {{ gold.quantity = '2d6', hide = '40%' }}");
            var player = new Randomizer(new Spec(string.Join("\n", drops)), 1);
            var things = new List<Roll>();
            Console.WriteLine($"a drop, of {monsters}: {Nanoseconds(() => { player.Roll("m7", things); return things.Count; }, 50000):F0} ns");
        }
    }

    static void Main(string[] arguments)
    {
        if (arguments.Contains("bench")) { Bench(); return; }
        foreach (string line in File.ReadLines("corpus/pinned.tsv").Skip(1))
        {
            Pinned(line.Split('\t'));
            LongRunsMatchFill(line.Split('\t'));
        }
        foreach (string line in File.ReadLines("corpus/pinned-long.tsv").Skip(1)) PinnedLong(line.Split('\t'));
        Loot();
        IncludesAndLabels();
        PinnedSetup();
        Changes();
        Level();
        NoGarbage();
        Console.WriteLine($"C#: {passed} passed, 0 failed");
    }
}
