from linviz.scene.lessons import LESSONS
from linviz.scene.project_file import save_project
from scripts.lessons import build

for lesson in LESSONS:
    project = build(lesson)
    save_project(project, lesson.path)
    print(f"{lesson.path.name}: {len(project.steps)} steps")
