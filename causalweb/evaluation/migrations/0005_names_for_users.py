from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0004_published_boards"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="publishedboard",
            options={
                "ordering": ["dataset__name", "subset"],
                "verbose_name": "published leaderboard",
            },
        ),
    ]
