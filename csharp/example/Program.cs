using System;
using Fairdraw;

static class Program
{
    static void Main()
    {
        string[] shapes = { "I", "J", "L", "O", "S", "T", "Z" };
        using (var bag = Randomizer.Bag(shapes.Length, seed: 42))
            for (int piece = 0; piece < 14; piece++) Console.Write(shapes[bag.Draw()]);
        Console.WriteLine();

        using (var spec = new Spec("kind = 'pity'\notherwise = 'junk'\ntiers = [{ item = 'prize', chance = '1%', certain = 90 }]"))
        using (var player = new Randomizer(spec, seed: 42, stream: "banner"))
        {
            player.SetCounter("prize", 89);
            Console.WriteLine($"Pity {player.Counter("prize")}/90, so the next is a {player.DrawName()}");
        }
    }
}
