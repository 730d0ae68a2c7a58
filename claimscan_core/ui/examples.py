"""Invented posts for a first try. None of their figures is real."""

EXAMPLES = """\
Wow. The city spent $4.2 million on bike lanes last year and not one was finished. Who signs off on this stuff?

Drinking hot lemon water every morning kills the virus before it reaches your lungs. Please share with your family!

Sunday pancakes with the kids, then absolutely nothing all day. Best weekend in ages 🥞

I'm so tired of this debate. Unemployment has doubled since the minimum wage went up in 2021. Just look it up.

BREAKING: 30,000 postal ballots were found in a warehouse two days after the count ended #election
"""
